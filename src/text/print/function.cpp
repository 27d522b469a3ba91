// Markers become braces, params move to the line that opens their construct, and leaves stand inline.
#include "text/print/function.h"

#include <algorithm>
#include <utility>

#include "ir/spirv_names.h"
#include "spirv/effects.h"
#include "support/format.h"
#include "text/spelling.h"

namespace satura::text {
namespace {

// Beyond this, indentation would only make the text grow with the square of the nesting.
constexpr size_t kDeepestIndent = 40;

class FunctionPrinter {
 public:
  FunctionPrinter(const TermPrinter& terms, FunctionId id, Naming naming)
      : terms_(terms),
        module_(terms.module()),
        id_(id),
        function_(module_.functions[id]),
        body_(function_.body),
        naming_(naming),
        names_(body_.size()),
        uses_(body_.size()),
        is_returned_(body_.size()),
        is_labelled_(body_.size()) {}

  std::string print() {
    survey();
    out_ = signature();
    if (!function_.has_body()) return out_ + "\n";
    out_ += " {\n";
    for (const Value value : body_.values()) visit(value, body_[value]);
    return out_ + "}\n";
  }

 private:
  void survey() {
    std::vector<Value> open;
    for (const Value value : body_.values()) {
      const Inst& inst = body_[value];
      for (const Value arg : inst.args()) {
        if (!uses_.contains(arg)) continue;
        ++uses_[arg];
        if (inst.op == Op::return_) is_returned_[arg] = 1;
      }
      if (has(inst.op, kOpens)) open.push_back(value);
      if (inst.op == Op::end) open.pop_back();
      if (inst.op == Op::exit && uses_.contains(inst.link()) &&
          (open.empty() || open.back() != inst.link())) {
        is_labelled_[inst.link()] = 1;
      }
    }
  }

  void visit(Value value, const Inst& inst) {
    if (inst.op == Op::nop || inst.op == Op::param || is_leaf(inst.op) || is_returned_tuple(value)) return;
    if (inst.op == Op::else_) return visit_else(inst);
    if (inst.op == Op::case_) return visit_case(value, inst);
    if (inst.op == Op::end) return visit_end(inst);
    if (is_implied_terminator(inst)) return;
    move_to(origin_of(inst));
    if (has(inst.op, kOpens)) return visit_opener(value, inst);
    line(instruction(value, inst));
  }

  void line(const std::string& text) {
    out_.append(2 * std::min(depth_, kDeepestIndent), ' ').append(text).push_back('\n');
  }
  void open_brace(const std::string& text) {
    line(text + " {");
    ++depth_;
  }
  void close_brace() {
    --depth_;
    line("}");
  }

  const OriginInfo& origin_of(const Inst& inst) const {
    static const OriginInfo kNone;
    return module_.origins.contains(inst.origin) ? module_.origins[inst.origin] : kNone;
  }

  void move_to(const OriginInfo& origin) {
    const auto update = [&](Form& current, Form wanted, const char* keyword) {
      if (std::exchange(current, wanted) == wanted) return;
      line(keyword + (wanted ? terms_.carried(module_.forms[wanted].inst) : "none"));
    };
    update(scope_, origin.scope, "scope ");
    update(line_, origin.line, "line ");
  }

  // Definitions.

  const std::string& define(Value value) {
    return names_[value] = naming_ == Naming::by_index ? format("%{}", value.index)
                                                       : pool_.make(origin_of(body_[value]).annotations);
  }

  // A value's sign is shown as its type's.
  bool shows_sign(const Inst& inst) const {
    return inst.flags.has(flag::kSigned) && inst.type && module_.types[inst.type].sort == Sort::integer;
  }

  std::string value_type(const Inst& inst) const {
    std::string text = terms_.type(inst.type);
    if (shows_sign(inst)) text[0] = 's';
    return text;
  }

  Words attributes(const Inst& inst, std::string_view name) const {
    Words words;
    Flags rest = shows_sign(inst) ? inst.flags - flag::kSigned : inst.flags;
    if (is_guarded_by_default(module_, inst)) {
      if (!rest.has(flag::kGuarded)) words.emplace_back("floating");
      rest -= flag::kGuarded;
    }
    for (const auto& [word, flags] : kFlagWords) {
      if (!rest.has(flags)) continue;
      words.emplace_back(word);
      rest -= flags;
    }
    add_details(words, inst);
    terms_.add_annotations(words, origin_of(inst).annotations, name);
    return words;
  }

  void add_details(Words& words, const Inst& inst) const {
    const auto add_form = [&](Form form) {
      if (form) terms_.add_annotations(words, {module_.forms[form].inst}, "");
    };
    if (inst.op == Op::access && inst.imm != 0) words.emplace_back("in_bounds");
    if (inst.op == Op::load || inst.op == Op::store) add_form(inst.form());
    if (inst.op == Op::block && inst.detail() == kEndsAtContinue) words.emplace_back("continue");
    if (inst.op == Op::loop) add_form(Form(inst.detail()));
    if ((inst.op == Op::if_ || inst.op == Op::switch_) && inst.detail() != 0) {
      words.push_back(mask_text("SelectionControl", inst.detail()));
    }
    if (inst.op != Op::carried) return;
    const FormInfo& form = module_.forms[inst.form()];
    if (form.effects == default_effects(module_, form.inst)) return;
    std::string text;
    Effects rest = form.effects;
    for (const auto& [word, effects] : kEffectWords) {
      if (!rest.has(effects) || (effects.empty() && !text.empty())) continue;
      text.append(text.empty() ? "effect " : "|").append(word);
      rest -= effects;
    }
    words.push_back(text);
  }

  std::string param(Value value, const std::string& type) {
    const std::string& name = define(value);
    return name + ": " + type + bracketed(attributes(body_[value], name));
  }

  std::string signature() {
    Words params;
    for (const Value value : body_.parameters()) {
      const bool is_declared = value.index < function_.parameters.size();
      params.push_back(param(value, terms_.type(is_declared ? function_.parameters[value.index] : Type())));
    }
    Words words;
    if (function_.control != 0) words.push_back(mask_text("FunctionControl", function_.control));
    if (function_.debug_definition) {
      words.push_back("definition " + terms_.carried(module_.forms[function_.debug_definition].inst));
    }
    const std::string name = terms_.name(id_);
    terms_.add_annotations(words, function_.annotations, name);
    const bool is_void = !function_.result || module_.types[function_.result].kind == TypeKind::void_;
    return format("fn {}({}){}{}", name, join(params), is_void ? "" : " -> " + terms_.type(function_.result),
                  bracketed(words));
  }

  // Uses.

  bool is_constant(Value value) const { return names_.contains(value) && body_[value].op == Op::constant; }

  // With its type, if it is a constant.
  std::string use(Value value) const {
    if (!names_.contains(value)) return "%?";
    const Inst& inst = body_[value];
    if (inst.op == Op::undef) return terms_.type(inst.type) + "(undef)";
    if (is_leaf(inst.op)) return terms_.typed(inst.global(), inst.type);
    return names_[value].empty() ? format("%?{}", value.index) : names_[value];
  }

  // `infer` says what a bare literal in this place would be.
  template <class Infer>
  bool may_stand_bare(Value value, Infer infer) const {
    if (!is_constant(value)) return false;
    const Numeric natural = terms_.natural_type(body_[value].global());
    return natural.sort != Sort::none && infer(natural) == numeric_or(module_.types, body_[value].type, {});
  }

  std::string use_as(Value value, Type wanted) const {
    const auto infer = [&](Numeric natural) { return numeric_or(module_.types, wanted, natural); };
    return may_stand_bare(value, infer) ? terms_.bare(body_[value].global()) : use(value);
  }

  // `stated` is the instruction as its text describes it.
  Words operands(const Inst& stated, std::span<const Value> args) const {
    SmallVector<Type> types;
    for (const Value arg : args)
      types.push_back(!names_.contains(arg) || is_constant(arg) ? Type() : body_[arg].type);
    Words words;
    for (size_t i = 0; i < args.size(); ++i) {
      const auto infer = [&](Numeric natural) { return literal_type(module_, stated, types, i, natural); };
      const bool needs_lane_count = stated.op == Op::swizzle && names_.contains(args[i]) &&
                                    module_.types[body_[args[i]].type].lanes > 1;
      const bool is_bare = !needs_lane_count && may_stand_bare(args[i], infer);
      words.push_back(is_bare ? terms_.bare(body_[args[i]].global()) : use(args[i]));
      if (!is_bare && is_constant(args[i])) types[i] = body_[args[i]].type;
    }
    return words;
  }

  // Neighbouring lanes of one vector are written together.
  Words swizzle_operands(const Inst& stated) const {
    const Words sources = operands(stated, stated.args());
    Words words;
    for (size_t i = 0; i < std::min<size_t>(sources.size(), kMaxLanes); ++i) {
      const Type type = names_.contains(stated.arg(i)) ? body_[stated.arg(i)].type : Type();
      const bool is_scalar = type && module_.types[type].is_scalar() && stated.lanes()[i] == 0;
      if (is_scalar || i == 0 || sources[i] != sources[i - 1])
        words.push_back(sources[i] + (is_scalar ? "" : "."));
      if (!is_scalar) words.back() += kLaneLetters[stated.lanes()[i]];
    }
    return words;
  }

  std::string carried(const Inst& inst) const {
    size_t next = 0;
    return terms_.carried(module_.forms[inst.form()].inst, 0, [&](Type declared) {
      const Value arg = next < inst.arg_count ? inst.arg(next++) : Value();
      if (!names_.contains(arg)) return use(arg);
      if (is_constant(arg) && terms_.bare(body_[arg].global())[0] != '@') {
        return terms_.operand(body_[arg].global(), declared);
      }
      return declared == body_[arg].type ? use(arg) : use(arg) + ":" + terms_.type(declared);
    });
  }

  // Instructions.

  bool is_type_implied(const Inst& inst) const {
    if (shows_sign(inst) ||
        !std::ranges::all_of(inst.args(), [&](Value arg) { return names_.contains(arg); }))
      return false;
    if (is_arithmetic(inst.op)) return info(inst.op).result.bits != Shape::kAny;
    if (inst.op == Op::swizzle) return true;
    const Type found = type_from_operands(module_, body_, inst);
    if (inst.op != Op::access) return found == inst.type;
    const TypeInfo& pointer = module_.types[inst.type];
    return found && found == pointer.element && !pointer.is_nominal;
  }

  std::string instruction(Value value, const Inst& inst) {
    if (!inst.type) return operation(inst) + bracketed(attributes(inst, ""));
    Inst stated = inst;
    if (is_type_implied(inst)) stated.type = {};
    const std::string& name = define(value);
    const std::string type =
        inst.op == Op::carried ? terms_.type(module_.forms[inst.form()].result) : value_type(inst);
    return format("{}{} = {}{}", name, stated.type ? ": " + type : "", operation(stated),
                  bracketed(attributes(inst, name)));
  }

  std::string operation(const Inst& stated) const {
    std::string text(info(stated.op).name);
    Words words;
    switch (stated.op) {
      case Op::carried:
      case Op::halt: return carried(stated);
      case Op::call:
        return format("call {}({})", terms_.name(stated.callee()), join(operands(stated, stated.args())));
      case Op::swizzle: words = swizzle_operands(stated); break;
      case Op::return_: words = returned(stated); break;
      case Op::exit:
      case Op::repeat:
        if (open_.empty() || stated.link() != open_.back()) text += " " + label(stated.link());
        words = edge_operands(stated);
        break;
      default: words = operands(stated, stated.args());
    }
    if (stated.op == Op::extract || stated.op == Op::insert) words.push_back(format("{}", stated.imm));
    return words.empty() ? text : text + " " + join(words);
  }

  // A tuple that is made only to be returned is written as the list of its members.
  bool is_returned_tuple(Value value) const {
    const Inst& inst = body_[value];
    return inst.op == Op::construct && uses_[value] == 1 && is_returned_[value] != 0 &&
           inst.type == function_.result && terms_.is_tuple(inst.type) && attributes(inst, "").empty();
  }

  Words returned(const Inst& inst) const {
    if (inst.arg_count != 1 || !names_.contains(inst.arg(0))) return operands(inst, inst.args());
    const Inst& result = body_[inst.arg(0)];
    if (is_returned_tuple(inst.arg(0))) return operands(result, result.args());
    if (result.op != Op::constant || !terms_.is_tuple(result.type))
      return {use_as(inst.arg(0), function_.result)};

    Words words;
    for (const Global member : module_.globals[result.global()].members) {
      const bool is_bare = terms_.natural_type(member).sort != Sort::none;
      const Type type = module_.types[module_.globals[member].type].signless;
      words.push_back(is_bare ? terms_.bare(member) : terms_.typed(member, type));
    }
    return words.empty() ? Words{use(inst.arg(0))} : words;
  }

  // Control flow.

  std::string label(Value opener) const {
    return names_.contains(opener) && !names_[opener].empty() ? names_[opener] : "^?";
  }

  // The params that an exit or a repeat leads to.
  HandleRange<Value> targets(const Inst& edge) const {
    if (!names_.contains(edge.link()) || !has(body_[edge.link()].op, kOpens)) return {Value(0), Value(0)};
    return body_.params(edge.op == Op::exit ? body_.end_of(edge.link()) : edge.link());
  }

  Words edge_operands(const Inst& edge) const {
    const HandleRange<Value> params = targets(edge);
    Words words;
    for (size_t i = 0; i < edge.arg_count; ++i) {
      words.push_back(use_as(edge.arg(i), i < params.size() ? body_[params[i]].type : Type()));
    }
    return words;
  }

  // Whether the parser adds this terminator to a region that has none.
  bool is_implied_terminator(const Inst& inst) const {
    if (inst.arg_count != 0 || inst.flags != Flags()) return false;
    const OriginInfo& origin = origin_of(inst);
    if (origin.line != line_ || origin.scope != scope_ || !origin.annotations.empty()) return false;
    if (open_.empty()) return inst.op == Op::return_;
    return inst.op == (body_[open_.back()].op == Op::loop ? Op::repeat : Op::exit) &&
           inst.link() == open_.back();
  }

  // ` (%i: i32 = 0)`, or nothing.
  std::string initialized_params(Value marker) {
    const Inst& inst = body_[marker];
    Words words;
    for (const Value value : body_.params(marker)) {
      const Value first = words.size() < inst.arg_count ? inst.arg(words.size()) : Value();
      words.push_back(param(value, value_type(body_[value])) + " = " + use_as(first, body_[value].type));
    }
    return words.empty() ? "" : " (" + join(words) + ")";
  }

  void visit_opener(Value opener, const Inst& inst) {
    const Value end = body_.end_of(opener);
    Words results;
    for (const Value value : body_.params(end)) results.push_back(param(value, value_type(body_[value])));
    std::string text = results.empty() ? "" : join(results) + " = ";
    text += info(inst.op).name;
    if (is_labelled_[opener] != 0) {
      names_[opener] = format("^{}", naming_ == Naming::by_index ? opener.index : label_count_++);
      text += " " + names_[opener];
    }
    if (inst.op == Op::loop) {
      text += initialized_params(opener);
    } else if (inst.arg_count != 0) {
      text += " " + join(operands(inst, inst.args()));
    }
    open_brace(text + bracketed(attributes(inst, "")));
    open_.push_back(opener);
  }

  void visit_else(const Inst& inst) {
    const Value marker = body_[open_.back()].link();
    Value first = marker.next();
    while (first != inst.link() && (body_[first].op == Op::nop || is_leaf(body_[first].op)))
      first = first.next();
    if (is_implied_terminator(body_[first])) return;
    --depth_;
    open_brace("} else");
  }

  void visit_case(Value marker, const Inst& inst) {
    const Inst& opener = body_[open_.back()];
    if (opener.link() != marker) close_brace();
    const CaseLabelsInfo& labels = module_.case_labels[CaseLabels(inst.detail())];
    const uint32_t bits = module_.types[body_[opener.arg(0)].type].bits;
    Words words;
    for (const uint64_t value : labels.values) words.push_back(lane_text(value, Sort::integer, bits));
    if (labels.is_default) words.emplace_back("default");
    open_brace((words.empty() ? "case" : "case " + join(words)) + initialized_params(marker));
  }

  void visit_end(const Inst& inst) {
    if (body_[inst.link()].op == Op::switch_) close_brace();
    close_brace();
    open_.pop_back();
  }

  const TermPrinter& terms_;
  const Module& module_;
  FunctionId id_;
  const Function& function_;
  const Body& body_;
  Naming naming_;
  NamePool pool_{'%'};
  Table<Value, std::string> names_;  // Of values, and the labels of openers.
  Table<Value, uint32_t> uses_;
  Table<Value, uint8_t> is_returned_, is_labelled_;
  std::vector<Value> open_;
  uint32_t label_count_ = 0;
  size_t depth_ = 1;
  Form line_, scope_;
  std::string out_;
};

}  // namespace

std::string function_text(const TermPrinter& terms, FunctionId function, Naming naming) {
  return FunctionPrinter(terms, function, naming).print();
}

}  // namespace satura::text
