// The common calls of spvtools::Optimizer, done by satura. In place of <spirv-tools/optimizer.hpp>, write:
//
//   #include <satura/spirv_tools.h>
//   namespace spvtools = satura::spvtools;
//
// Code that also uses the real SPIRV-Tools includes that first, and spells out satura::spvtools.
#pragma once

#include <functional>
#include <iterator>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include "optimizer.h"

#ifndef INCLUDE_SPIRV_TOOLS_LIBSPIRV_H_
enum spv_target_env {
  SPV_ENV_UNIVERSAL_1_0,
  SPV_ENV_VULKAN_1_0,
  SPV_ENV_UNIVERSAL_1_1,
  SPV_ENV_OPENCL_2_1,
  SPV_ENV_OPENCL_2_2,
  SPV_ENV_OPENGL_4_0,
  SPV_ENV_OPENGL_4_1,
  SPV_ENV_OPENGL_4_2,
  SPV_ENV_OPENGL_4_3,
  SPV_ENV_OPENGL_4_5,
  SPV_ENV_UNIVERSAL_1_2,
  SPV_ENV_OPENCL_1_2,
  SPV_ENV_OPENCL_EMBEDDED_1_2,
  SPV_ENV_OPENCL_2_0,
  SPV_ENV_OPENCL_EMBEDDED_2_0,
  SPV_ENV_OPENCL_EMBEDDED_2_1,
  SPV_ENV_OPENCL_EMBEDDED_2_2,
  SPV_ENV_UNIVERSAL_1_3,
  SPV_ENV_VULKAN_1_1,
  SPV_ENV_WEBGPU_0,
  SPV_ENV_UNIVERSAL_1_4,
  SPV_ENV_VULKAN_1_1_SPIRV_1_4,
  SPV_ENV_UNIVERSAL_1_5,
  SPV_ENV_VULKAN_1_2,
  SPV_ENV_UNIVERSAL_1_6,
  SPV_ENV_VULKAN_1_3,
  SPV_ENV_VULKAN_1_4
};
enum spv_message_level_t {
  SPV_MSG_FATAL,
  SPV_MSG_INTERNAL_ERROR,
  SPV_MSG_ERROR,
  SPV_MSG_WARNING,
  SPV_MSG_INFO,
  SPV_MSG_DEBUG
};
struct spv_position_t {
  size_t line, column, index;
};
#endif

namespace satura::spvtools {

using MessageConsumer = std::function<void(spv_message_level_t level, const char* source,
                                           const spv_position_t& position, const char* message)>;

// satura's own checks take every layout, and all that a front end leaves to legalization.
class ValidatorOptions {
 public:
  void SetRelaxStructStore(bool /*on*/) {}
  void SetRelaxBlockLayout(bool /*on*/) {}
  void SetUniformBufferStandardLayout(bool /*on*/) {}
  void SetScalarBlockLayout(bool /*on*/) {}
  void SetWorkgroupScalarBlockLayout(bool /*on*/) {}
  void SetSkipBlockLayout(bool /*on*/) {}
  void SetAllowLocalSizeId(bool /*on*/) {}
  void SetRelaxLogicalPointer(bool /*on*/) {}
  void SetBeforeHlslLegalization(bool /*on*/) {}
  void SetFriendlyNames(bool /*on*/) {}
};

class OptimizerOptions {
 public:
  void set_preserve_bindings(bool on) { preserve_bindings_ = on; }
  void set_preserve_spec_constants(bool on) { preserve_spec_constants_ = on; }
  // satura's own checks always run, and it never runs out of ids.
  void set_run_validator(bool /*on*/) {}
  void set_validator_options(const ValidatorOptions& /*options*/) {}
  void set_max_id_bound(uint32_t /*bound*/) {}

 private:
  friend class Optimizer;
  bool preserve_bindings_ = false, preserve_spec_constants_ = false;
};

struct PassToken {
  std::vector<std::string> flags;
  // What flags cannot say. These are called at each run: the first on its options, the second on its output.
  std::function<void(Options&)> prepare = {};
  std::function<std::string(std::span<const uint32_t>)> inspect = {};
};

// The passes are flags of satura-opt, so their order does not matter, except that the last level wins.
class Optimizer {
 public:
  using PassToken = spvtools::PassToken;

  explicit Optimizer(spv_target_env env) : env_(env) {}

  void SetTargetEnv(spv_target_env env) { env_ = env; }
  void SetMessageConsumer(MessageConsumer consumer) { consumer_ = std::move(consumer); }
  const MessageConsumer& consumer() const { return consumer_; }
  const std::vector<std::string>& flags() const { return flags_; }
  Optimizer& SetValidateAfterAll(bool on) {
    verifies_ = on;
    return *this;
  }

  Optimizer& RegisterPass(const PassToken& pass) {
    flags_.insert(flags_.end(), pass.flags.begin(), pass.flags.end());
    if (pass.prepare || pass.inspect) others_.push_back(pass);
    return *this;
  }
  Optimizer& RegisterPerformancePasses(bool preserve_interface = false) {
    return add({"-O"}, preserve_interface);
  }
  Optimizer& RegisterSizePasses(bool preserve_interface = false) { return add({"-Os"}, preserve_interface); }
  Optimizer& RegisterLegalizationPasses(bool preserve_interface = false) {
    return add({"--legalize-hlsl"}, preserve_interface);
  }
  bool RegisterPassesFromFlags(const std::vector<std::string>& flags, bool preserve_interface = false) {
    const std::string error = parse_flags(flags).error;
    if (!error.empty()) return refuse(error);
    add(flags, preserve_interface);
    return true;
  }
  bool RegisterPassFromFlag(const std::string& flag, bool preserve_interface = false) {
    return RegisterPassesFromFlags({flag}, preserve_interface);
  }

  // `out` may hold the input, and is left alone after a failure.
  bool Run(const uint32_t* words, size_t count, std::vector<uint32_t>* out,
           const OptimizerOptions& own = {}) const {
    ParsedFlags parsed = parse_flags(flags_);
    if (!parsed.error.empty()) return refuse(parsed.error);
    Options& options = parsed.options;
    if (options.target_env.empty()) options.target_env = env_name();
    options.preserve_bindings |= own.preserve_bindings_;
    options.preserve_spec_constants |= own.preserve_spec_constants_;
    options.verify_each_pass |= verifies_;
    for (const PassToken& pass : others_) {
      if (pass.prepare) pass.prepare(options);
    }

    Result result = optimize({words, count}, options);
    for (const std::string& warning : result.warnings) report(SPV_MSG_WARNING, warning);
    if (result.status == Status::unchanged) report(SPV_MSG_WARNING, "left unchanged: " + result.message);
    if (!result.ok())
      return refuse(result.message,
                    result.status == Status::internal_error ? SPV_MSG_INTERNAL_ERROR : SPV_MSG_ERROR);
    for (const PassToken& pass : others_) {
      if (const std::string error = pass.inspect ? pass.inspect(result.words) : ""; !error.empty())
        return refuse(error);
    }
    *out = std::move(result.words);
    return true;
  }
  bool Run(const uint32_t* words, size_t count, std::vector<uint32_t>* out,
           const ValidatorOptions& /*options*/, bool /*skip_validation*/) const {
    return Run(words, count, out);
  }

 private:
  Optimizer& add(std::vector<std::string> flags, bool preserve_interface) {
    if (preserve_interface) flags.emplace_back("--preserve-interface");
    return RegisterPass({std::move(flags)});
  }

  // An environment that is newer than this header takes any module.
  const char* env_name() const {
    constexpr const char* kNames[] = {"spv1.0",
                                      "vulkan1.0",
                                      "spv1.1",
                                      "opencl2.1",
                                      "opencl2.2",
                                      "opengl4.0",
                                      "opengl4.1",
                                      "opengl4.2",
                                      "opengl4.3",
                                      "opengl4.5",
                                      "spv1.2",
                                      "opencl1.2",
                                      "opencl1.2embedded",
                                      "opencl2.0",
                                      "opencl2.0embedded",
                                      "opencl2.1embedded",
                                      "opencl2.2embedded",
                                      "spv1.3",
                                      "vulkan1.1",
                                      "webgpu0",
                                      "spv1.4",
                                      "vulkan1.1spv1.4",
                                      "spv1.5",
                                      "vulkan1.2",
                                      "spv1.6",
                                      "vulkan1.3",
                                      "vulkan1.4"};
    return static_cast<size_t>(env_) < std::size(kNames) ? kNames[env_] : "";
  }

  void report(spv_message_level_t level, const std::string& message) const {
    if (consumer_) consumer_(level, "", {}, message.c_str());
  }
  bool refuse(const std::string& message, spv_message_level_t level = SPV_MSG_ERROR) const {
    report(level, message);
    return false;
  }

  spv_target_env env_;
  MessageConsumer consumer_;
  std::vector<std::string> flags_;
  std::vector<PassToken> others_;
  bool verifies_ = false;
};

// A pass that satura refuses has no function here, so that its use fails to compile.
#define SATURA_PASS(name, flag, ...) \
  inline PassToken Create##name##Pass() { return {{flag}}; }
#include "satura/passes.def"

// SPIRV-Tools does nothing for these either.
inline PassToken CreateNullPass() { return {}; }
inline PassToken CreatePropagateLineInfoPass() { return {}; }
inline PassToken CreateRedundantLineInfoElimPass() { return {}; }

inline PassToken CreateLoopFissionPass(size_t /*threshold*/) { return {{"--loop-fission=0"}}; }
inline PassToken CreateLoopFusionPass(size_t /*registers*/) { return {{"--loop-fusion=0"}}; }
inline PassToken CreateReduceLoadSizePass(double /*threshold*/ = 0) { return {{"--reduce-load-size"}}; }
inline PassToken CreateScalarReplacementPass(uint32_t /*limit*/ = 0) { return {{"--scalar-replacement"}}; }
inline PassToken CreateLoopUnrollPass(bool fully, int /*factor*/ = 0) {
  return {{fully ? "--loop-unroll" : "--loop-unroll-partial=0"}};
}
inline PassToken CreateAggressiveDCEPass(bool preserve_interface = false, bool remove_outputs = false) {
  PassToken pass{{"--eliminate-dead-code-aggressive"}};
  if (preserve_interface) pass.flags.emplace_back("--preserve-interface");
  if (remove_outputs) pass.flags.emplace_back("--eliminate-unused-outputs");
  return pass;
}
inline PassToken CreateSetSpecConstantDefaultValuePass(
    const std::unordered_map<uint32_t, std::string>& values) {
  return {{}, [values](Options& options) {
            for (const auto& [id, text] : values) options.default_values.push_back({id, text, {}});
          }};
}
inline PassToken CreateSetSpecConstantDefaultValuePass(
    const std::unordered_map<uint32_t, std::vector<uint32_t>>& values) {
  return {{}, [values](Options& options) {
            for (const auto& [id, words] : values) options.default_values.push_back({id, {}, words});
          }};
}
inline PassToken CreateSwitchDescriptorSetPass(uint32_t from, uint32_t to) {
  return {{"--switch-descriptorset=" + std::to_string(from) + ":" + std::to_string(to)}};
}

namespace opt {
struct DescriptorSetAndBinding {
  uint32_t descriptor_set, binding;
};
}  // namespace opt

inline PassToken CreateConvertToSampledImagePass(const std::vector<opt::DescriptorSetAndBinding>& bindings) {
  PassToken pass;
  for (const auto& [set, binding] : bindings)
    pass.flags.push_back("--convert-to-sampled-image=" + std::to_string(set) + ":" + std::to_string(binding));
  return pass;
}

// The sets must live until `Run`, which writes or reads them.
inline PassToken CreateAnalyzeLiveInputPass(std::unordered_set<uint32_t>* locations,
                                            std::unordered_set<uint32_t>* built_ins) {
  return {{}, {}, [=](std::span<const uint32_t> words) {
            const FoundInputs found = find_live_inputs(words);
            *locations = {found.inputs.locations.begin(), found.inputs.locations.end()};
            *built_ins = {found.inputs.built_ins.begin(), found.inputs.built_ins.end()};
            return found.message;
          }};
}
inline PassToken CreateEliminateDeadOutputStoresPass(const std::unordered_set<uint32_t>* locations,
                                                     const std::unordered_set<uint32_t>* built_ins) {
  return {
      {"--cfg-cleanup"}, [=](Options& options) {
        options.next_stage = {{locations->begin(), locations->end()}, {built_ins->begin(), built_ins->end()}};
      }};
}

}  // namespace satura::spvtools
