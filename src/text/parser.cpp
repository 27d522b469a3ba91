// Three rounds let the text name what comes later: first every declaration gets its handle and its type,
// then the rest of each is read, then the bodies of the functions.
#include "text/parser.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "ir/call_graph.h"
#include "ir/spirv_names.h"
#include "spirv/grammar.h"
#include "text/parse/function.h"
#include "text/spelling.h"

namespace satura {
namespace text {
namespace {

using Kind = Token::Kind;

class ModuleParser {
 public:
  ModuleParser(Tokens& tokens, Module& module) : tokens_(tokens), module_(module), terms_(tokens, module) {}

  void parse() {
    module_.version = kDefaultSpirvVersion;
    module_.capabilities = default_capabilities();
    tokens_.skip_line_ends();
    if (tokens_.accept("satura")) format_version();
    while (!tokens_.at(Kind::file_end)) declaration();
    for (const std::vector<Step>* round : {&details_, &bodies_}) {
      for (const Step& step : *round) {
        tokens_.position = step.position;
        step.run();
      }
    }
    if (std::ranges::count(module_.preamble, uint32_t{spv::OpMemoryModel}, &Carried::opcode) == 0) {
      module_.preamble.push_back(default_memory_model());
    }
    callees_first(module_);
  }

 private:
  struct Step {
    size_t position;
    std::function<void()> run;
  };

  // Leaves the rest of the statement for the second round.
  void postpone(const std::function<void()>& run) {
    details_.push_back({tokens_.position, [run, this] {
                          run();
                          tokens_.end_statement();
                        }});
    tokens_.skip_statement();
  }

  void format_version() {
    const Token number = tokens_.peek();
    const uint32_t version = terms_.word();
    if (version == 0 || version > kFormatVersion) {
      fail_at(number, "this release reads IR text up to version {}, not {}", kFormatVersion, number.text);
    }
    tokens_.end_statement();
  }

  void declaration() {
    if (terms_.at_opcode()) return postpone([this] { preamble(); });
    if (tokens_.accept("entry")) return postpone([this] { entry_point(); });
    if (tokens_.accept("type")) return type();
    if (tokens_.accept("fn")) return function();
    if (tokens_.at("var") || tokens_.at("const") || tokens_.at("global")) return global();

    if (tokens_.accept("spirv")) {
      spirv_version();
    } else if (tokens_.accept("generator")) {
      module_.generator = terms_.word();
    } else if (tokens_.accept("capabilities")) {
      module_.capabilities.clear();
      while (!tokens_.at_statement_end()) module_.capabilities.push_back(terms_.enumerant("Capability"));
    } else {
      tokens_.fail_expecting("a declaration such as `fn`");
    }
    tokens_.end_statement();
  }

  void spirv_version() {
    const std::string_view text = tokens_.peek().text;
    if (text.size() != 3 || text < "1.0" || text > "1.6") tokens_.fail_expecting("a version from 1.0 to 1.6");
    module_.version = 0x10000 | static_cast<uint32_t>(tokens_.take().text[2] - '0') << 8;
  }

  void preamble() {
    const Token opcode = tokens_.peek();
    const grammar::InstructionSpec& spec = *grammar::find_instruction(opcode.text);
    constexpr auto kAllowed = std::to_array<uint32_t>(
        {spv::OpExtension, spv::OpMemoryModel, spv::OpSamplerImageAddressingModeNV, spv::OpSource,
         spv::OpSourceContinued, spv::OpSourceExtension, spv::OpModuleProcessed});
    if (std::ranges::count(kAllowed, spec.opcode) == 0) fail_at(opcode, "{} cannot stand here", spec.name);
    module_.preamble.push_back(terms_.carried());
  }

  void entry_point() {
    EntryPoint entry{.model = terms_.enumerant("ExecutionModel"),
                     .function = terms_.function(),
                     .name = tokens_.take_string()};
    if (tokens_.accept("(")) tokens_.list_until(")", [&] { entry.interface.push_back(terms_.global()); });
    if (tokens_.accept("[")) {
      tokens_.list_until("]", [&] {
        if (!tokens_.at("OpExecutionMode") && !tokens_.at("OpExecutionModeId"))
          tokens_.fail_expecting("OpExecutionMode");
        entry.modes.push_back(terms_.carried(1));
      });
    }
    module_.entry_points.push_back(std::move(entry));
  }

  void type() {
    const Token name = tokens_.expect(Kind::type, "a name such as `$T`");
    tokens_.expect("=");
    const bool is_forward = tokens_.accept("forward");
    const Type type = is_forward ? module_.types.add_forward_pointer(terms_.pointer_head()) : defined_type();
    terms_.declare(name, Operand::of(type));
    postpone([=, this] {
      if (is_forward) {
        module_.types.set_pointee(type, terms_.data_type());
        if (module_.types[module_.types[type].element].kind == TypeKind::pointer) {
          fail_at(name, "a forward pointer cannot point to a pointer");
        }
        tokens_.expect(">");
      }
      annotate(type, name);
    });
  }

  Type defined_type() {
    const bool has_definition =
        tokens_.at("struct") || tokens_.at("ptr") || tokens_.at("array") || terms_.at_opcode();
    if (!has_definition) return terms_.type();
    TypeInfo info = terms_.definition();
    const bool is_nominal = info.kind == TypeKind::structure || is_decoration_ahead();
    return is_nominal ? module_.types.add_nominal(std::move(info)) : module_.types.intern(std::move(info));
  }

  bool is_decoration_ahead() const {
    for (size_t ahead = 0; tokens_.peek(ahead).kind < Kind::line_end; ++ahead) {
      if (tokens_.peek(ahead).text.starts_with("OpDecorate")) return true;
    }
    return false;
  }

  void annotate(Type type, const Token& name) {
    Annotations notes = terms_.attributes(name.text);
    for (const Carried& note : notes) {
      const bool is_for_member = grammar::find_instruction(note.opcode)->name.starts_with("OpMember");
      if (is_for_member && note.operands[0].word >= module_.types[type].members.size()) {
        fail_at(name, "{} has no member {}", name.text, note.operands[0].word);
      }
    }
    module_.types.annotations(type) = std::move(notes);
  }

  void global() {
    const std::string_view keyword = tokens_.take().text;
    const Token name = tokens_.expect(Kind::global, "a name such as `@x`");
    if (keyword != "global" && !tokens_.at(":")) tokens_.fail_expecting("`:` and a type");
    const Type type = tokens_.accept(":") ? terms_.type() : Type();
    if (keyword != "var") tokens_.expect("=");
    const Global global = keyword == "var"     ? variable(name, type)
                          : keyword == "const" ? constant(type)
                                               : module_.globals.add({.type = type});
    terms_.declare(name, Operand::of(global));
    postpone([=, this] {
      GlobalInfo& info = module_.globals.edit(global);
      if (keyword == "global") info.carried = carried_global(type);
      info.annotations = terms_.attributes(name.text, [&] {
        info.is_kept |= tokens_.at("kept");
        return tokens_.accept("kept");
      });
    });
  }

  Carried carried_global(Type type) {
    const Token opcode = tokens_.peek();
    Carried inst = terms_.carried();
    const grammar::InstructionSpec& spec = *grammar::find_instruction(inst.opcode);
    if (!spec.has_result || spec.name.starts_with("OpType"))
      fail_at(opcode, "{} does not make a global", spec.name);
    if (spec.has_type != static_cast<bool>(type))
      fail_at(opcode, "{} {} type", spec.name, type ? "has no" : "needs a");
    return inst;
  }

  Global variable(const Token& name, Type type) {
    const TypeInfo& pointer = module_.types[type];
    if (pointer.kind != TypeKind::pointer || pointer.is_forward ||
        pointer.storage == spv::StorageClassFunction) {
      fail_at(name, "{} must be a pointer to a storage class other than Function", name.text);
    }
    GlobalInfo info{.kind = GlobalKind::variable, .type = type};
    if (tokens_.accept("=")) info.members.push_back(terms_.member(pointer.element));
    return module_.globals.add(std::move(info));
  }

  Global constant(Type type) {
    const Token brace = tokens_.peek();
    if (!tokens_.accept("{")) return terms_.constant(terms_.literal(), type);
    const TypeInfo& info = module_.types[type];
    if (info.kind != TypeKind::array && info.kind != TypeKind::structure)
      fail_at(brace, "braces make an array or a struct");
    std::vector<Global> members;
    tokens_.list_until("}", [&] {
      const Token first = tokens_.peek();
      if (members.size() == info.count) fail_at(first, "the type has only {} members", info.count);
      members.push_back(terms_.member(info.member(members.size())));
      if (module_.globals[members.back()].kind > GlobalKind::undef)
        fail_at(first, "{} is not a constant", first.text);
    });
    if (members.size() != info.count)
      fail_at(brace, "the type has {} members, not {}", info.count, members.size());
    return module_.globals.composite(type, members);
  }

  void function() {
    if (!tokens_.at(Kind::global)) tokens_.fail_expecting("a name such as `@main`");
    const FunctionId id = module_.functions.add({});
    terms_.declare(tokens_.peek(), Operand::of(id));
    const auto signature = [id, this] {
      std::vector<Binding> parameters = parse_signature(terms_);
      bodies_.push_back({tokens_.position, [=, this] { parse_body(terms_, id, parameters); }});
    };
    details_.push_back({tokens_.position, signature});
    tokens_.skip_statement();
  }

  Tokens& tokens_;
  Module& module_;
  TermParser terms_;
  std::vector<Step> details_, bodies_;
};

Module parse(std::string_view source) {
  Tokens tokens(source);
  Module module;
  try {
    ModuleParser(tokens, module).parse();
  } catch (const SyntaxError&) {
    throw;
  } catch (const InvalidInput& error) {
    fail_at(tokens.peek(), "{}", error.what());
  }
  return module;
}

}  // namespace
}  // namespace text

Module parse_module(std::string_view text, std::string_view file_name) {
  try {
    return text::parse(text);
  } catch (const text::SyntaxError& error) {
    fail<InvalidText>("{}:{}: {}", file_name, text::line_and_column(text, error.place), error.what());
  }
}

}  // namespace satura
