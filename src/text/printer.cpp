#include "text/printer.h"

#include <algorithm>

#include "support/format.h"
#include "text/print/function.h"
#include "text/print/terms.h"
#include "text/spelling.h"

namespace satura {
namespace text {
namespace {

constexpr size_t kLineWidth = 110;

class ModulePrinter {
 public:
  explicit ModulePrinter(const Module& module) : module_(module), terms_(module) {}

  std::string print() {
    print_header();
    start_paragraph();
    for (const Type type : module_.types.keys()) print_type(type);
    print_globals_before(Global(module_.globals.size()));
    for (const FunctionId id : module_.functions.keys()) {
      if (module_.functions[id].is_removed) continue;
      start_paragraph();
      out_ += function_text(terms_, id, Naming::friendly);
    }
    return std::move(out_);
  }

 private:
  void start_paragraph() {
    if (!out_.empty() && !out_.ends_with("\n\n")) out_ += '\n';
  }

  void declare(const std::string& text, const Words& attributes = {}) {
    const std::string line = text + bracketed(attributes);
    const bool fits = line.size() <= kLineWidth || attributes.size() < 2;
    out_ += fits ? line + "\n" : text + " [\n  " + join(attributes, ",\n  ") + "]\n";
  }

  void print_header() {
    if (module_.version != kDefaultSpirvVersion) {
      declare(format("spirv {}.{}", module_.version >> 16, (module_.version >> 8) & 0xff));
    }
    if (module_.generator != 0) declare(format("generator {:#x}", module_.generator));
    if (module_.capabilities != default_capabilities()) {
      Words words{"capabilities"};
      for (const uint32_t capability : module_.capabilities)
        words.push_back(enumerant_text("Capability", capability));
      declare(join(words, " "));
    }
    if (module_.preamble != std::vector{default_memory_model()}) {
      for (const Carried& inst : module_.preamble) declare(terms_.carried(inst));
    }
    for (const EntryPoint& entry : module_.entry_points) print_entry_point(entry);
  }

  void print_entry_point(const EntryPoint& entry) {
    Words interface;
    for (const Global global : entry.interface)
      interface.push_back(terms_.typed(global, module_.globals[global].type));
    Words modes;
    terms_.add_annotations(modes, entry.modes, "");
    declare(
        format("entry {} {} {}{}", enumerant_text("ExecutionModel", entry.model), terms_.name(entry.function),
               quoted(entry.name), interface.empty() ? "" : " (" + join(interface) + ")"),
        modes);
  }

  // A type and a global can each need the other, so both keep the order in which they were made.
  void print_type(Type type) {
    const TypeInfo& info = module_.types[type];
    if (info.length) print_globals_through(info.length);
    for (const Operand& operand : info.carried.operands) {
      if (operand.kind == Operand::Kind::global) print_globals_through(Global(operand.word));
    }
    const std::string& name = terms_.name(type);
    if (name.empty()) return;
    Words attributes;
    terms_.add_annotations(attributes, info.annotations, name);
    declare(format("type {} = {}", name, terms_.definition(type)), attributes);
  }

  void print_globals_through(Global last) {
    if (!terms_.name(last).empty()) print_globals_before(last.next());
  }

  void print_globals_before(Global past) {
    for (; next_global_ < past; next_global_ = next_global_.next()) {
      const std::string& name = terms_.name(next_global_);
      if (name.empty()) continue;
      const GlobalInfo& info = module_.globals[next_global_];
      Words attributes;
      if (info.is_kept) attributes.emplace_back("kept");
      terms_.add_annotations(attributes, info.annotations, name);
      declare(global_text(next_global_, info.type ? name + ": " + terms_.type(info.type) : name), attributes);
    }
  }

  std::string global_text(Global global, const std::string& head) const {
    const GlobalInfo& info = module_.globals[global];
    Words members;
    for (const Global member : info.members) members.push_back(terms_.bare(member));
    switch (info.kind) {
      case GlobalKind::variable: return "var " + head + (members.empty() ? "" : " = " + members[0]);
      case GlobalKind::carried: return "global " + head + " = " + terms_.carried(info.carried);
      case GlobalKind::composite: return "const " + head + " = {" + join(members) + "}";
      default: return "const " + head + " = " + terms_.bare(global);
    }
  }

  const Module& module_;
  const TermPrinter terms_;
  Global next_global_{0};
  std::string out_;
};

}  // namespace
}  // namespace text

std::string print_module(const Module& module) { return text::ModulePrinter(module).print(); }

std::string print_function(const Module& module, FunctionId function, Naming naming) {
  return text::function_text(text::TermPrinter(module), function, naming);
}

}  // namespace satura
