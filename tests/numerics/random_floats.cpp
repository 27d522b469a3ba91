#include "tests/numerics/random_floats.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <map>
#include <utility>
#include <vector>

#include "support/format.h"
#include "tests/numerics/float_shapes.h"

namespace satura::test {
namespace {

constexpr uint32_t kMatrix = 9;  // Lanes.
constexpr size_t kFewInputs = 3;

constexpr std::array kPlainConstants = {"2.0", "0.5",  "3.0",  "0.25", "4.0",        "0.1",   "0.3",
                                        "1.7", "-0.6", "10.0", "0.9",  "3.14159265", "255.0", "-1.0"};
constexpr std::array kFarConstants = {"100.0",  "0.01",   "1000.0", "1e-3",
                                      "0.9999", "1.0001", "6371.0", "-4096.0"};
constexpr std::array kSingleConstants = {"1e6", "1e-7", "1e-12", "1e12", "1e20", "1e-20", "1e30", "3e38"};
constexpr std::array kEpsilons = {"1e-3", "1e-4", "1e-5", "1e-6", "1e-9", "1e-20", "1e-30", "1.17549435e-38"};

struct Operand {
  std::string text;
  uint32_t lanes = 1;
  bool is_condition = false;
};

class ProgramWriter {
 public:
  explicit ProgramWriter(Choices& choices)
      : choices_(choices),
        is_fragment_(choices.one_in(2)),
        bits_(choices.one_in(10) ? 16 : 32),
        relaxed_odds_(bits_ == 32 && choices.one_in(7) ? 1 + choices.below(2) : 0) {}

  std::string write() {
    for (uint32_t count = choices_.below(4); count > 0; --count) values_.push_back(statement());
    std::vector<Operand> results = {statement()};
    // What nothing uses yet, and at times a value that has other users.
    for (const Operand& value : values_) {
      if (std::ranges::count(used_, value.text) == 0 || choices_.one_in(4)) results.push_back(value);
    }
    std::string outputs, interface = "@in";
    for (size_t i = 0; i < results.size(); ++i) {
      const Operand result = bits_ == 32 ? results[i] : emit(results[i].lanes, "f2f " + results[i].text, 32);
      if (is_fragment_) {
        outputs +=
            format("var @colour{}: ptr<Output, {}> [OpDecorate Location {}]\n", i, type(result.lanes, 32), i);
        interface += format(", @colour{}", i);
        body_ += format("  store @colour{}, {}\n", i, result.text);
      } else {
        body_ += format("  %out{0} = access @out, {0}\n  store %out{0}, {1}\n", i, result.text);
        result_types_.push_back(type(result.lanes, 32));
      }
    }
    if (!is_fragment_) outputs = declare_buffer("out", 1, result_types_);
    return format(
        "spirv 1.4\ncapabilities Shader{}\nOpMemoryModel Logical GLSL450\nentry {}\n{}{}{}fn @main() "
        "{{\n{}{}}}\n",
        bits_ == 16 ? " Float16 StorageBuffer16BitAccess" : "",
        is_fragment_ ? format(R"(Fragment @main "main" ({}) [OpExecutionMode OriginUpperLeft])", interface)
                     : R"(GLCompute @main "main" (@in, @out) [OpExecutionMode LocalSize 1 1 1])",
        declare_buffer("in", 0, input_types_), outputs, callees_, loads_, body_);
  }

 private:
  static std::string type(uint32_t lanes, uint32_t bits) {
    return format("f{}{}", bits, lanes == 1 ? "" : lanes == 3 ? "x3" : "x3x3");
  }
  std::string type(uint32_t lanes) const { return type(lanes, bits_); }

  static std::string declare_buffer(std::string_view name, uint32_t binding, std::vector<std::string> types) {
    if (types.empty()) types.emplace_back("f32");
    std::string members, notes;
    for (size_t i = 0; i < types.size(); ++i) {
      members += (i == 0 ? "" : ", ") + types[i];
      notes += format(R"(, OpMemberName {0} "{1}{0}", OpMemberDecorate {0} Offset {2})", i, name[0], 48 * i);
      if (types[i].ends_with("x3x3"))
        notes += format(", OpMemberDecorate {0} ColMajor, OpMemberDecorate {0} MatrixStride 16", i);
    }
    return format(
        "type ${0} = struct {{{1}}} [OpDecorate Block{2}]\n"
        "var @{0}: ptr<StorageBuffer, ${0}> [OpDecorate DescriptorSet 0, OpDecorate Binding {3}]\n",
        name, members, notes, binding);
  }

  std::string new_name() { return format("%{}", ++names_); }

  Operand emit(uint32_t lanes, const std::string& instruction, uint32_t bits = 0) {
    const bool is_relaxed = relaxed_odds_ != 0 && choices_.one_in(relaxed_odds_);
    const Operand result{new_name(), lanes};
    body_ += format("  {}: {} = {} [fast{}]\n", result.text, type(lanes, bits == 0 ? bits_ : bits),
                    instruction, is_relaxed ? ", relaxed" : "");
    return result;
  }
  Operand emit_plain(uint32_t lanes, const std::string& instruction, bool is_condition = false) {
    const Operand result{new_name(), lanes, is_condition};
    body_ += format("  {} = {}\n", result.text, instruction);
    return result;
  }

  Operand widen(const Operand& value, uint32_t lanes) {
    if (value.lanes >= lanes) return value;
    if (value.text[0] != '%') return {type(lanes) + value.text.substr(value.text.find('(')), lanes};
    return emit_plain(lanes, format("swizzle {0}, {0}, {0}", value.text), value.is_condition);
  }

  std::string any_number() {
    if (!choices_.one_in(3)) return choices_.among(kPlainConstants);
    return bits_ == 32 && choices_.one_in(2) ? choices_.among(kSingleConstants)
                                             : choices_.among(kFarConstants);
  }

  Operand constant(uint32_t lanes) {
    std::string numbers = any_number();
    for (uint32_t i = 1; i < lanes; ++i)
      numbers += ", " + (choices_.one_in(6) ? any_number() : choices_.among(kPlainConstants));
    return {format("{}({})", type(lanes), numbers), lanes};
  }

  // Loads stand at the top, so any region may use them.
  Operand input(uint32_t lanes) {
    std::vector<Operand>& known = inputs_[lanes];
    if (!known.empty() && choices_.one_in(known.size() < kFewInputs ? 6 : 3)) return choices_.among(known);
    const size_t member = input_types_.size();
    input_types_.push_back(type(lanes));
    loads_ += format("  %p{0} = access @in, {0}\n  %i{0} = load %p{0}\n", member);
    return known.emplace_back(Operand{format("%i{}", member), lanes});
  }

  Operand value(uint32_t lanes) {
    const uint32_t way = choices_.below(8);
    if (way < 4 || lanes == kMatrix) return input(lanes);
    if (way < 7 && !values_.empty()) {
      const Operand earlier = choices_.among(values_);
      used_.push_back(earlier.text);
      return fit(earlier, lanes);
    }
    return depth_ < 2 && way == 7 ? fit(expression(float_shapes(), lanes), lanes) : input(lanes);
  }

  Operand fit(const Operand& value, uint32_t lanes) {
    if (value.lanes <= lanes) return widen(value, lanes);
    return choices_.one_in(2) ? call("dot", {value, constant(3)}) : call("y", {value});
  }

  // One shape, while it is being read.
  struct Reading {
    bool take(std::string_view token) {
      while (rest.starts_with(' ')) rest.remove_prefix(1);
      if (!rest.starts_with(token)) return false;
      rest.remove_prefix(token.size());
      return true;
    }

    std::string_view rest;
    uint32_t lanes = 1;
    std::map<char, Operand> letters;
  };

  Operand expression(std::span<const std::string_view> shapes, uint32_t lanes,
                     std::map<char, Operand> given = {}) {
    Reading reading{.rest = choices_.among(shapes), .lanes = lanes, .letters = std::move(given)};
    ++depth_;
    const Operand result = read(reading, 0);
    --depth_;
    return result;
  }

  Operand read(Reading& reading, int level) {
    struct Infix {
      std::string_view token, op;
      int level = 0;
    };
    constexpr std::array<Infix, 7> kInfixes = {{{"<=", "fle", 0},
                                                {"<", "flt", 0},
                                                {"==", "feq", 0},
                                                {"+", "fadd", 1},
                                                {"-", "fsub", 1},
                                                {"*", "fmul", 2},
                                                {"/", "fdiv", 2}}};
    Operand left = read_primary(reading);
    while (true) {
      const auto* infix = std::ranges::find_if(
          kInfixes, [&](const Infix& one) { return one.level >= level && reading.take(one.token); });
      if (infix == kInfixes.end()) return left;
      left = call(infix->op, {left, read(reading, infix->level + 1)});
    }
  }

  Operand read_primary(Reading& reading) {
    if (reading.take("(")) {
      const Operand inner = read(reading, 0);
      reading.take(")");
      return inner;
    }
    const bool is_negated = reading.take("-");
    const std::string_view word = reading.rest.substr(0, reading.rest.find_first_of(" (),"));
    const bool is_number = !word.empty() && std::isdigit(word[0]) != 0;
    if (is_negated && !is_number) return call("fneg", {read_primary(reading)});
    reading.take(word);
    if (is_number) {
      // 16 bits cannot hold the constant that rounds to a whole number.
      const std::string_view number = bits_ == 16 && word == "12582912" ? "1536" : word;
      return {format("{}({}{}{})", type(1), is_negated ? "-" : "", number,
                     word.find('.') == std::string::npos ? ".0" : "")};
    }
    if (!reading.take("(")) return letter(reading, word[0]);
    std::vector<Operand> args;
    while (!reading.take(")")) {
      args.push_back(read(reading, 0));
      reading.take(",");
    }
    return call(word, std::move(args));
  }

  Operand letter(Reading& reading, char name) {
    if (const auto known = reading.letters.find(name); known != reading.letters.end()) return known->second;
    const auto is = [&](std::string_view names) { return names.find(name) != std::string::npos; };
    const auto make = [&]() -> Operand {
      if (is("klKM")) return constant(is("K") ? 3 : is("M") ? kMatrix : 1);
      if (is("e"))
        return {format("{}({})", type(1), kEpsilons[choices_.below(bits_ == 16 ? 2 : kEpsilons.size())])};
      if (is("pq")) return expression(condition_shapes(), 1);
      return value(is("stu") ? 1 : is("vw") ? 3 : is("mn") ? kMatrix : reading.lanes);
    };
    const Operand made = make();
    return reading.letters[name] = made;
  }

  Operand call(std::string_view op, std::vector<Operand> args) {
    const auto is = [&](std::initializer_list<std::string_view> ops) {
      return std::ranges::count(ops, op) != 0;
    };
    uint32_t lanes = std::ranges::max(args, {}, &Operand::lanes).lanes;
    if (is({"x", "y", "z"})) return emit_plain(1, format("swizzle {}.{}", args[0].text, op));
    if (is({"int", "half"})) {
      if (op == "half" && bits_ == 16)
        return emit(lanes, "f2f " + emit(lanes, "f2f " + args[0].text, 32).text);
      if (op == "half") return emit(lanes, "quantize_f16 " + args[0].text);
      const std::string whole = new_name();
      const Operand bounded = call("fclamp", {args[0], {type(1) + "(-30000.0)"}, {type(1) + "(30000.0)"}});
      body_ += format("  {}: s32{} = f2s {}\n", whole, lanes == 1 ? "" : "x3", bounded.text);
      return emit(lanes, "s2f " + whole);
    }
    const bool has_matrix = lanes == kMatrix;
    std::string text(op == "vec" ? "swizzle" : op);
    for (size_t i = 0; i < args.size(); ++i) {
      const bool stays = has_matrix || op == "vec" || (op == "refract" && i == 2);
      text += (i == 0 ? " " : ", ") + (stays ? args[i] : widen(args[i], lanes)).text;
    }
    if (op == "vec") return emit_plain(3, text);
    if (is({"band", "bnot"})) return emit_plain(lanes, text, true);
    if (is({"flt", "fle", "feq", "fneu", "isnan", "isinf"})) return emit_plain(lanes, text + " [fast]", true);
    if (is({"dot", "length", "distance"})) lanes = 1;
    if (is({"mat_times_vec", "vec_times_mat"})) lanes = 3;
    return emit(lanes, text);
  }

  Operand statement() {
    const uint32_t lanes = choices_.one_in(3) ? 3 : 1;
    switch (choices_.below(16)) {
      case 11: return through_local(expression(float_shapes(), lanes));
      case 12:
      case 13: return branch(lanes);
      case 14: return loop(lanes);
      case 15: return through_call(lanes);
      default: return expression(float_shapes(), lanes);
    }
  }

  // An index that the optimizer cannot know keeps the value in memory.
  Operand through_local(const Operand& value) {
    const std::string local = new_name();
    body_ += format("  {}: ptr<array<{}, 2>> = variable\n", local, type(value.lanes));
    const std::array members = {value, input(value.lanes)};
    for (size_t i = 0; i < members.size(); ++i) {
      const Operand element = emit_plain(1, format("access {}, {}", local, i));
      body_ += format("  store {}, {}\n", element.text, members[i].text);
    }
    std::string index = "0";
    if (choices_.one_in(2))
      index = emit_plain(1, format("select {}, 0, 1", expression(condition_shapes(), 1).text)).text;
    return emit_plain(value.lanes, "load " + emit_plain(1, format("access {}, {}", local, index)).text);
  }

  Operand branch(uint32_t lanes) {
    const Operand condition = expression(condition_shapes(), 1), result{new_name(), lanes};
    body_ += format("  {} = if {} {{\n", result.text, condition.text);
    const Operand first = fit(expression(float_shapes(), lanes), lanes);
    body_ += format("  exit {}\n  }} else {{\n", first.text);
    const Operand second = choices_.one_in(2) ? value(lanes) : widen(constant(1), lanes);
    body_ += format("  exit {}\n  }}\n", second.text);
    return result;
  }

  // Either it sums, or each trip's result is an operand of the next.
  Operand loop(uint32_t lanes) {
    const Operand first = value(lanes), result{new_name(), lanes}, carried{new_name(), lanes};
    const std::string trip = new_name();
    body_ += format("  {0} = loop ^{1} ({2} = 0, {3} = {4}) {{\n", result.text, result.text.substr(1), trip,
                    carried.text, first.text);
    const Operand is_done = emit_plain(1, format("ieq {}, {}", trip, 2 + choices_.below(2)));
    body_ += format("  if {} {{ exit ^{} {} }}\n", is_done.text, result.text.substr(1), carried.text);
    const bool sums = !choices_.one_in(2);
    const Operand varying = sums ? widen(emit(1, "s2f " + trip), lanes) : carried;
    Operand next = fit(expression(float_shapes(), lanes, {{sums ? 'b' : 'a', varying}}), lanes);
    if (sums) next = call("fadd", {carried, next});
    const Operand next_trip = emit_plain(1, format("iadd {}, 1", trip));
    body_ += format("  repeat {}, {}\n  }}\n", next_trip.text, next.text);
    return result;
  }

  // The callee takes a value for each letter.
  Operand through_call(uint32_t lanes) {
    const std::string_view shape = choices_.among(float_shapes());
    std::map<char, Operand> params;
    Reading outer{.lanes = lanes};
    std::string declared, args;
    for (size_t i = 0; i < shape.size(); ++i) {
      const auto is_part = [&](size_t at) {
        return at < shape.size() && (std::isalnum(shape[at]) != 0 || shape[at] == '(');
      };
      const bool follows_word = i > 0 && (std::isalnum(shape[i - 1]) != 0 || shape[i - 1] == '_');
      if (std::isalpha(shape[i]) == 0 || follows_word || is_part(i + 1) || params.contains(shape[i]))
        continue;
      const Operand arg = letter(outer, shape[i]);
      const Operand& param = params[shape[i]] =
          arg.text[0] == '%' ? Operand{new_name(), arg.lanes, arg.is_condition} : arg;
      if (arg.text[0] != '%') continue;
      declared += format("{}{}: {}", declared.empty() ? "" : ", ", param.text,
                         arg.is_condition ? "bool" : type(arg.lanes));
      args += (args.empty() ? "" : ", ") + arg.text;
    }
    std::string callers_body = std::exchange(body_, "");
    const Operand result = expression(std::span(&shape, 1), lanes, params);
    const std::string name = format("@f{}", ++names_);
    callees_ += format("fn {}({}) -> {}{} {{\n{}  return {}\n}}\n", name, declared, type(result.lanes),
                       choices_.one_in(2) ? " [DontInline]" : "", body_, result.text);
    body_ = std::move(callers_body);
    return emit_plain(result.lanes, format("call {}({})", name, args));
  }

  Choices& choices_;
  bool is_fragment_;
  uint32_t bits_;
  uint32_t relaxed_odds_;  // One instruction in this many is relaxed, or none.
  uint32_t names_ = 0, depth_ = 0;
  std::string callees_, loads_, body_;
  std::vector<std::string> input_types_, result_types_, used_;
  std::map<uint32_t, std::vector<Operand>> inputs_;  // By lanes.
  std::vector<Operand> values_;                      // Of the statements so far.
};

}  // namespace

std::string random_float_program(Choices& choices) { return ProgramWriter(choices).write(); }

}  // namespace satura::test
