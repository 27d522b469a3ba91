// The `Create...Pass` functions of <spirv-tools/optimizer.hpp>.
#include "token.h"

namespace spvtools {

// The real one is in a private header, which callers copy.
struct opt::DescriptorSetAndBinding {
  uint32_t descriptor_set, binding;
};

using Token = Optimizer::PassToken;
using Numbers = std::unordered_set<uint32_t>;
namespace own = satura::spvtools;

Token::PassToken(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
Token::PassToken(std::unique_ptr<opt::Pass>&& /*pass*/)
    : impl_(new Impl{"custom", {}, "satura cannot run a pass that is written on the IR of SPIRV-Tools"}) {}
Token::PassToken(Token&&) = default;
Token& Token::operator=(Token&&) = default;
Token::~PassToken() = default;

namespace {

// A pass goes by its flag: "--loop-fusion=0" is "loop-fusion".
Token token(own::PassToken pass, std::string name = "") {
  if (name.empty()) name = pass.flags.at(0).substr(2, pass.flags.at(0).find('=') - 2);
  return std::make_unique<Token::Impl>(Token::Impl{std::move(name), std::move(pass)});
}

}  // namespace

// The flag of a refused pass fails `Run`.
#define SATURA_PASS(name, flag, ...) \
  Token Create##name##Pass() { return token({{flag}}); }
#define SATURA_REFUSED(name, parameters, flag) \
  Token Create##name##Pass parameters { return token({{flag}}); }
#include "satura/passes.def"

Token CreateNullPass() { return token(own::CreateNullPass(), "null"); }
Token CreatePropagateLineInfoPass() { return token(own::CreatePropagateLineInfoPass(), "empty-pass"); }
Token CreateRedundantLineInfoElimPass() {
  return token(own::CreateRedundantLineInfoElimPass(), "empty-pass");
}

Token CreateLoopFissionPass(size_t threshold) { return token(own::CreateLoopFissionPass(threshold)); }
Token CreateLoopFusionPass(size_t max_registers_per_loop) {
  return token(own::CreateLoopFusionPass(max_registers_per_loop));
}
Token CreateReduceLoadSizePass(double load_replacement_threshold) {
  return token(own::CreateReduceLoadSizePass(load_replacement_threshold));
}
Token CreateScalarReplacementPass(uint32_t size_limit) {
  return token(own::CreateScalarReplacementPass(size_limit));
}
Token CreateLoopUnrollPass(bool fully_unroll, int factor) {
  return token(own::CreateLoopUnrollPass(fully_unroll, factor));
}

Token CreateAggressiveDCEPass() { return CreateAggressiveDCEPass(false, false); }
Token CreateAggressiveDCEPass(bool preserve_interface) {
  return CreateAggressiveDCEPass(preserve_interface, false);
}
Token CreateAggressiveDCEPass(bool preserve_interface, bool remove_outputs) {
  return token(own::CreateAggressiveDCEPass(preserve_interface, remove_outputs));
}

Token CreateSetSpecConstantDefaultValuePass(const std::unordered_map<uint32_t, std::string>& id_value_map) {
  return token(own::CreateSetSpecConstantDefaultValuePass(id_value_map), "set-spec-const-default-value");
}
Token CreateSetSpecConstantDefaultValuePass(
    const std::unordered_map<uint32_t, std::vector<uint32_t>>& id_value_map) {
  return token(own::CreateSetSpecConstantDefaultValuePass(id_value_map), "set-spec-const-default-value");
}

Token CreateSwitchDescriptorSetPass(uint32_t ds_from, uint32_t ds_to) {
  return token(own::CreateSwitchDescriptorSetPass(ds_from, ds_to));
}
Token CreateConvertToSampledImagePass(
    const std::vector<opt::DescriptorSetAndBinding>& descriptor_set_binding_pairs) {
  std::vector<own::opt::DescriptorSetAndBinding> pairs;
  pairs.reserve(descriptor_set_binding_pairs.size());
  for (const auto& [set, binding] : descriptor_set_binding_pairs) pairs.push_back({set, binding});
  return token(own::CreateConvertToSampledImagePass(pairs), "convert-to-sampled-image");
}

Token CreateAnalyzeLiveInputPass(Numbers* live_locs, Numbers* live_builtins) {
  return token(own::CreateAnalyzeLiveInputPass(live_locs, live_builtins), "analyze-live-input");
}
Token CreateEliminateDeadOutputStoresPass(Numbers* live_locs, Numbers* live_builtins) {
  return token(own::CreateEliminateDeadOutputStoresPass(live_locs, live_builtins),
               "eliminate-dead-output-stores");
}

}  // namespace spvtools
