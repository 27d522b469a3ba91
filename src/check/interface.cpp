#include "check/interface.h"

#include <algorithm>

#include "check/declarations.h"
#include "check/modes.h"
#include "check/names.h"
#include "ir/spirv_names.h"
#include "support/format.h"

namespace satura::check {
namespace {

// A mode may depend on a specialization constant in one module alone. Each of these changes it by even odds.
constexpr uint64_t kSpecializations = 24;

std::string memory_model(const Module& module) {
  const auto model = std::ranges::find(module.preamble, uint32_t{spv::OpMemoryModel}, &Carried::opcode);
  return model != module.preamble.end() ? enumerant_name("MemoryModel", model->operands[1].word) : "";
}

std::string difference_of(const std::map<std::string, std::string>& original,
                          const std::map<std::string, std::string>& changed) {
  for (const auto& [mode, operands] : original) {
    const auto other = changed.find(mode);
    if (other == changed.end()) return format("the {} is missing", mode);
    if (other->second != operands) return format("the {} is {}, not {}", mode, other->second, operands);
  }
  for (const auto& [mode, operands] : changed) {
    if (!original.contains(mode)) return format("the {} is new", mode);
  }
  return {};
}

struct Interface {
  Interface(const Program& whole, Side side, const Wiring* own_wiring)
      : program(whole), wiring(own_wiring), modes(whole.module()), declarations(whole, side) {}

  EntryPoint without_wired(EntryPoint entry) const {
    std::erase_if(entry.interface,
                  [&](Global variable) { return wiring != nullptr && wiring->is_wired(variable); });
    return entry;
  }

  const Program& program;
  const Wiring* wiring;
  ExecutionModes modes;
  InterfaceDeclarations declarations;
};

class InterfaceComparer {
 public:
  InterfaceComparer(Interface& original, Interface& changed) : original_(original), changed_(changed) {}

  std::string run() {
    const std::map<std::string, Start>& counterparts = changed_.program.starts();
    for (const auto& [name, start] : original_.program.starts()) {
      const auto counterpart = counterparts.find(name);
      if (counterpart == counterparts.end()) return name + " is missing";
      if (start.entry == nullptr) continue;
      const std::string text =
          compare(original_.without_wired(*start.entry), changed_.without_wired(*counterpart->second.entry));
      if (!text.empty()) return format("{}: {}", name, text);
    }
    const std::string before = memory_model(original_.program.module()),
                      after = memory_model(changed_.program.module());
    if (!before.empty() && !after.empty() && before != after)
      return format("the memory model is {}, not {}", after, before);
    return original_.declarations.resources().difference_of(changed_.declarations.resources());
  }

 private:
  std::string compare(const EntryPoint& original, const EntryPoint& changed) {
    if (original.model != changed.model) {
      return format("the stage is {}, not {}", enumerant_name("ExecutionModel", changed.model),
                    enumerant_name("ExecutionModel", original.model));
    }
    std::string text = compare_modes(original, changed);
    if (text.empty()) text = compare_outputs(original, changed);
    if (!text.empty()) return text;
    return original_.declarations.stage_interface(original).difference_of(
        changed_.declarations.stage_interface(changed));
  }

  std::string compare_modes(const EntryPoint& original, const EntryPoint& changed) const {
    for (uint64_t seed = 0; seed <= kSpecializations; ++seed) {
      const Inputs inputs{.seed = seed, .style = Style::tame, .keeps_defaults = seed == 0};
      Layout before = original_.program.layout(inputs), after = changed_.program.layout(inputs);
      std::string text = difference_of(original_.modes.describe(original, before.constants()),
                                       changed_.modes.describe(changed, after.constants()));
      if (text.empty()) continue;
      std::map<std::string, Cell> specialized = before.constants().specialized();
      if (specialized.empty()) specialized = after.constants().specialized();
      for (const auto& [name, cell] : specialized) text += format("\n  {} = {}", name, describe(cell));
      return text;
    }
    return {};
  }

  std::string compare_outputs(const EntryPoint& original, const EntryPoint& changed) const {
    const auto before = original_.declarations.outputs(original),
               after = changed_.declarations.outputs(changed);
    const auto with_key = [](const std::string& key, const StageOutput& output) {
      return output.name == key ? key : format("{} ({})", output.name, key);
    };
    for (const auto& [key, output] : before) {
      if (output.must_stay && !after.contains(key)) return with_key(key, output) + " is missing";
    }
    for (const auto& [key, output] : after) {
      if (!before.contains(key)) return with_key(key, output) + " is new";
    }
    return {};
  }

  Interface &original_, &changed_;
};

}  // namespace

std::string interface_difference(const Program& original, const Program& changed, const Wiring* of_original,
                                 const Wiring* of_changed) {
  Interface before(original, Side::original, of_original), after(changed, Side::changed, of_changed);
  return InterfaceComparer(before, after).run();
}

}  // namespace satura::check
