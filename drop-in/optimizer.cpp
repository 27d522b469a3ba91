// spvtools::Optimizer, on the one of satura/spirv_tools.h.
#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <set>

#include "options.h"
#include "token.h"

namespace spvtools {

struct Optimizer::Impl {
  spv_target_env env;
  satura::spvtools::Optimizer recipe{env};
  std::vector<std::string> names = {};
  std::string refusal = {};
  bool validates_output = false;
  std::ostream* listing = nullptr;
  std::ostream* times = nullptr;

  bool fail(const std::string& message) const {
    if (recipe.consumer()) recipe.consumer()(SPV_MSG_ERROR, "", {}, message.c_str());
    return false;
  }

  bool is_valid(const uint32_t* words, size_t count, spv_validator_options options) const {
    SpirvTools tools(env);
    if (recipe.consumer()) tools.SetMessageConsumer(recipe.consumer());
    return tools.Validate(words, count, options);
  }

  void list(const char* title, const uint32_t* words, size_t count) const {
    if (listing == nullptr) return;
    std::string text;
    if (SpirvTools(env).Disassemble(words, count, &text)) *listing << title << "\n" << text << "\n";
  }
};

namespace {

// A list that only strips or converts, as in a build for debugging, is not one.
bool optimizes(const satura::spvtools::Optimizer& recipe) {
  if (recipe.flags().empty()) return false;
  const satura::ParsedFlags parsed = satura::parse_flags(recipe.flags());
  return parsed.options.level >= satura::Level::simplify ||
         parsed.options.conversions.contains(satura::Conversion::simplify);
}

}  // namespace

Optimizer::Optimizer(spv_target_env env) : impl_(new Impl{env}) {}
Optimizer::~Optimizer() = default;

void Optimizer::SetMessageConsumer(MessageConsumer consumer) {
  impl_->recipe.SetMessageConsumer(std::move(consumer));
}
const MessageConsumer& Optimizer::consumer() const { return impl_->recipe.consumer(); }

void Optimizer::SetTargetEnv(const spv_target_env env) {
  impl_->env = env;
  impl_->recipe.SetTargetEnv(env);
}
Optimizer& Optimizer::SetPrintAll(std::ostream* out) {
  impl_->listing = out;
  return *this;
}
Optimizer& Optimizer::SetTimeReport(std::ostream* out) {
  impl_->times = out;
  return *this;
}
Optimizer& Optimizer::SetValidateAfterAll(bool validate) {
  impl_->validates_output = validate;
  impl_->recipe.SetValidateAfterAll(validate);
  return *this;
}

Optimizer& Optimizer::RegisterPass(PassToken&& pass) {
  impl_->recipe.RegisterPass(pass.impl_->pass);
  impl_->names.push_back(pass.impl_->name);
  if (impl_->refusal.empty()) impl_->refusal = pass.impl_->refusal;
  return *this;
}

Optimizer& Optimizer::RegisterPerformancePasses() { return RegisterPerformancePasses(false); }
Optimizer& Optimizer::RegisterPerformancePasses(bool preserve_interface) {
  impl_->recipe.RegisterPerformancePasses(preserve_interface);
  impl_->names.emplace_back("performance");
  return *this;
}
Optimizer& Optimizer::RegisterSizePasses() { return RegisterSizePasses(false); }
Optimizer& Optimizer::RegisterSizePasses(bool preserve_interface) {
  impl_->recipe.RegisterSizePasses(preserve_interface);
  impl_->names.emplace_back("size");
  return *this;
}
Optimizer& Optimizer::RegisterLegalizationPasses() { return RegisterLegalizationPasses(false); }
Optimizer& Optimizer::RegisterLegalizationPasses(bool preserve_interface) {
  impl_->recipe.RegisterLegalizationPasses(preserve_interface);
  impl_->names.emplace_back("legalize-hlsl");
  return *this;
}

bool Optimizer::RegisterPassFromFlag(const std::string& flag) { return RegisterPassFromFlag(flag, false); }
bool Optimizer::RegisterPassFromFlag(const std::string& flag, bool preserve_interface) {
  return RegisterPassesFromFlags({flag}, preserve_interface);
}
bool Optimizer::RegisterPassesFromFlags(const std::vector<std::string>& flags) {
  return RegisterPassesFromFlags(flags, false);
}
bool Optimizer::RegisterPassesFromFlags(const std::vector<std::string>& flags, bool preserve_interface) {
  if (!impl_->recipe.RegisterPassesFromFlags(flags, preserve_interface)) return false;
  for (const std::string& flag : flags)
    impl_->names.push_back(flag.substr(std::min(flag.find_first_not_of('-'), flag.size())));
  return true;
}

bool Optimizer::FlagHasValidForm(const std::string& flag) const {
  return flag.starts_with("-O") || (flag.starts_with("--") && flag.size() > 2) ||
         impl_->fail("'" + flag + "' is not of the form -O, -Os or --pass[=value]");
}

std::vector<const char*> Optimizer::GetPassNames() const {
  std::vector<const char*> names(impl_->names.size());
  std::ranges::transform(impl_->names, names.begin(), [](const std::string& name) { return name.c_str(); });
  return names;
}

bool Optimizer::Run(const uint32_t* original_binary, size_t original_binary_size,
                    std::vector<uint32_t>* optimized_binary) const {
  return Run(original_binary, original_binary_size, optimized_binary, OptimizerOptions());
}

bool Optimizer::Run(const uint32_t* original_binary, const size_t original_binary_size,
                    std::vector<uint32_t>* optimized_binary, const ValidatorOptions& options,
                    bool skip_validation) const {
  OptimizerOptions all;
  all.set_run_validator(!skip_validation);
  all.set_validator_options(options);
  return Run(original_binary, original_binary_size, optimized_binary, all);
}

bool Optimizer::Run(const uint32_t* original_binary, const size_t original_binary_size,
                    std::vector<uint32_t>* optimized_binary, spv_optimizer_options opt_options) const {
  if (!impl_->refusal.empty()) return impl_->fail(impl_->refusal);
  const satura::drop_in::RunOptions asked = satura::drop_in::read_options(opt_options);
  if (asked.run_validator && !impl_->is_valid(original_binary, original_binary_size, asked.validator))
    return false;

  satura::spvtools::Optimizer recipe = impl_->recipe;
  const char* level = std::getenv("SATURA_LEVEL");
  if (level != nullptr && *level != 0 && optimizes(recipe)) {
    const std::set<std::string> levels = {"-O1", "-O", "-Os", "-O3"};
    if (!levels.contains(level))
      return impl_->fail(std::string("SATURA_LEVEL must be -O1, -O, -Os or -O3, not '") + level + "'");
    recipe.RegisterPass({{level}});
  }
  satura::spvtools::OptimizerOptions options;
  options.set_preserve_bindings(asked.preserve_bindings);
  options.set_preserve_spec_constants(asked.preserve_spec_constants);

  impl_->list("; IR before the passes", original_binary, original_binary_size);
  const auto start = std::chrono::steady_clock::now();
  std::vector<uint32_t> words;
  if (!recipe.Run(original_binary, original_binary_size, &words, options)) return false;
  const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
  if (impl_->times != nullptr) *impl_->times << "satura, all passes: " << time.count() << " s\n";
  impl_->list("; IR after the last pass", words.data(), words.size());
  if (impl_->validates_output && !impl_->is_valid(words.data(), words.size(), asked.validator)) return false;
  *optimized_binary = std::move(words);
  return true;
}

}  // namespace spvtools
