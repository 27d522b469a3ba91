#include "tests/support/straight_line.h"

#include <array>
#include <cmath>

#include "eval/evaluate.h"
#include "support/bits.h"
#include "support/format.h"

namespace satura::test {
namespace {

uint64_t encode(double number, const TypeInfo& type) {
  if (type.sort == Sort::floating) return encode_float(number, type.bits);
  return std::isnan(number) ? 0 : static_cast<uint64_t>(static_cast<int64_t>(number)) & low_mask(type.bits);
}

double decode(uint64_t word, const TypeInfo& type) {
  return type.sort == Sort::floating ? decode_float(word, type.bits) : static_cast<double>(word);
}

const TypeInfo& at_width(Types& types, Type type, uint32_t bits) {
  const TypeInfo& info = types[type];
  if (info.sort != Sort::floating) return info;
  if (info.kind != TypeKind::matrix) return types[types.numeric(Sort::floating, bits, info.lanes)];
  return types[types.matrix(types.numeric(Sort::floating, bits, info.lanes / info.count), info.count)];
}

Numbers compute(Module& module, const Body& body, const Inst& inst, const Table<Value, Numbers>& values,
                uint32_t bits) {
  std::array<Lanes, kMaxArity> words{};
  std::vector<Datum> operands;
  for (size_t i = 0; i < inst.arg_count; ++i) {
    const TypeInfo& type = at_width(module.types, body[inst.arg(i)].type, bits);
    for (uint32_t lane = 0; lane < type.lanes; ++lane)
      words[i][lane] = encode(values[inst.arg(i)][lane], type);
    operands.push_back({&type, std::span(words[i]).first(type.lanes)});
  }
  const TypeInfo& type = at_width(module.types, inst.type, bits);
  const Evaluation evaluation = evaluate(module, inst.op, type, operands);
  Numbers result;
  for (uint32_t lane = 0; lane < type.lanes; ++lane) {
    result.push_back((evaluation.undefined_lanes >> lane & 1) != 0 ? NAN
                                                                   : decode(evaluation.lanes[lane], type));
  }
  return result;
}

class Writer {
 public:
  Writer(Choices& choices, Sort sort) : choices_(choices), is_float_(sort == Sort::floating) {}

  std::string write() {
    const std::string first = vector(4), second = vector(3), third = scalar(4);
    const std::string pattern = is_float_ ? "f32" : "i32";
    return format(
        "fn @f(%a: {0}, %b: {0}, %c: {0}, %u: {0}x3, %v: {0}x3, %w: {0}x3, %m: f32x3x3, %n: f32x3x3)"
        " -> ({0}x3, {0}x3, {0}) {{\n{1}  return {2}, {3}, {4}\n}}\n",
        pattern, text_, first, second, third);
  }

 private:
  std::string emit(std::vector<std::string>& pool, const std::string& op, const std::string& operands) {
    const bool has_flags = is_float_ && op != "swizzle";
    std::string name = format("%{}", ++count_);
    text_ += format("  {} = {} {}{}\n", name, op, operands, has_flags ? " [fast]" : "");
    pool.push_back(name);
    return name;
  }

  std::string number() {
    if (!is_float_) return choices_.among({"2", "3", "4", "-5", "16", "1000003", "0x9e3779b9"});
    return choices_.among({"0.5", "2.0", "0.3", "-1.7", "3.0", "0.9", "1.0"});
  }
  std::string numbers(int count) {
    std::string list = "(" + number();
    while (--count > 0) list += ", " + number();
    return list + ")";
  }
  std::string binary_op() {
    return (is_float_ ? "f" : "i") + std::string(choices_.among({"add", "mul", "sub", "mul", "add"}));
  }
  std::string splat(const std::string& scalar) {
    return emit(vectors_, "swizzle", format("{0}, {0}, {0}", scalar));
  }
  std::string leaf(const std::vector<std::string>& pool) {
    return pool[choices_.below(choices_.one_in(3) ? pool.size() : 3)];
  }
  // The second operand is made second on any compiler.
  template <class Second>
  std::string apply(std::vector<std::string>& pool, const std::string& op, const std::string& first,
                    Second second) {
    return emit(pool, op, first + ", " + second());
  }

  // NOLINTBEGIN(misc-no-recursion): `depth` falls.
  std::string scalar(int depth) {
    if (depth <= 0) return leaf(scalars_);
    const auto other = [&] { return scalar(depth - 1 - static_cast<int>(choices_.below(2))); };
    const uint32_t kind = choices_.below(is_float_ ? 12 : 7);
    const std::string op = binary_op();
    if (kind < 4) return apply(scalars_, op, scalar(depth - 1), other);
    if (kind < 6) return apply(scalars_, op, scalar(depth - 1), [&] { return number(); });
    if (kind == 6 && !is_float_) return emit(scalars_, "ishl", scalar(depth - 1) + ", 3");
    if (kind == 6)
      return apply(scalars_, "fdiv", scalar(depth - 1), [&] { return scalars_[choices_.below(3)]; });
    if (kind == 7) return apply(scalars_, "dot", vector(depth - 1), [&] { return vector(depth - 2); });
    if (kind == 8) return apply(scalars_, "dot", vector(depth - 1), [&] { return numbers(3); });
    if (kind == 9) return emit(scalars_, "length", vector(depth - 1));
    const std::string source = vector(depth - 2);
    return apply(scalars_, op, emit(scalars_, "swizzle", source + ".x"),
                 [&] { return emit(scalars_, "swizzle", source + ".z"); });
  }

  std::string matrix() {
    if (choices_.one_in(2)) return "f32x3x3" + numbers(9);
    if (choices_.one_in(2)) return choices_.among({"%m", "%n"});
    std::vector<std::string> unused;
    const std::string product = emit(unused, "mat_times_mat", "%m, %n");
    return choices_.one_in(3) ? emit(unused, "transpose", product) : product;
  }

  std::string constant_map(const std::string& input) {
    return emit(vectors_, "mat_times_vec", "f32x3x3" + numbers(9) + ", " + input);
  }

  std::string vector(int depth) {
    if (depth <= 0) return leaf(vectors_);
    const auto other = [&] { return vector(depth - 1 - static_cast<int>(choices_.below(2))); };
    const uint32_t kind = choices_.below(is_float_ ? 16 : 9);
    const std::string op = binary_op();
    const std::string first = vector(depth - 1);
    if (kind < 3) return apply(vectors_, op, first, other);
    if (kind < 5) return apply(vectors_, op, first, [&] { return splat(scalar(depth - 2)); });
    if (kind < 7) return apply(vectors_, op, first, [&] { return kind == 5 ? number() : numbers(3); });
    if (kind == 7) return emit(vectors_, "swizzle", first + ".zxy");
    if (kind == 8) return apply(vectors_, "swizzle", first + ".xy", [&] { return scalar(depth - 1); });
    if (kind == 9)
      return apply(vectors_, "fmix", first + ", " + other(), [&] { return splat(leaf(scalars_)); });
    if (kind == 10) return apply(vectors_, "mat_times_vec", matrix(), [&] { return std::string(first); });
    if (kind == 11) return apply(vectors_, "vec_times_mat", first, [&] { return matrix(); });
    if (kind == 12) return apply(vectors_, "cross", first, other);
    if (kind == 13) return apply(vectors_, "fdiv", first, [&] { return splat(scalars_[choices_.below(3)]); });
    if (kind == 14)
      return apply(vectors_, op, emit(vectors_, "normalize", vectors_[choices_.below(3)]),
                   [&] { return std::string(first); });
    return apply(vectors_, op == "fsub" ? op : "fadd", constant_map(emit(vectors_, "fmax", first + ", 0.0")),
                 [&] {
                   const bool is_negated = choices_.one_in(2);
                   return constant_map(emit(vectors_, is_negated ? "fmax" : "fmin",
                                            (is_negated ? emit(vectors_, "fneg", first) : first) + ", 0.0"));
                 });
  }
  // NOLINTEND(misc-no-recursion)

  Choices& choices_;
  bool is_float_;
  std::string text_;
  uint32_t count_ = 0;
  std::vector<std::string> scalars_ = {"%a", "%b", "%c"}, vectors_ = {"%u", "%v", "%w"};
};

}  // namespace

Table<Value, Numbers> evaluate_body(Module& module, const Body& body, const Numbers& inputs,
                                    uint32_t float_bits) {
  Table<Value, Numbers> values(body.size());
  size_t next_input = 0;
  for (const Value value : body.values()) {
    const Inst& inst = body[value];
    Numbers& result = values[value];
    const uint32_t lanes = inst.type ? module.types[inst.type].lanes : 0;
    if (is_arithmetic(inst.op)) {
      result = compute(module, body, inst, values, float_bits);
    } else if (inst.op == Op::construct || inst.op == Op::return_) {
      for (const Value arg : inst.args()) result.insert(result.end(), values[arg].begin(), values[arg].end());
    }
    for (uint32_t lane = result.size(); lane < lanes; ++lane) {
      switch (inst.op) {
        case Op::param: result.push_back(inputs.at(next_input++)); break;
        case Op::constant:
          result.push_back(decode(module.globals[inst.global()].lanes[lane], module.types[inst.type]));
          break;
        case Op::swizzle: result.push_back(values[inst.arg(lane)][inst.lanes()[lane]]); break;
        case Op::extract: result.push_back(values[inst.arg(0)][inst.imm * lanes + lane]); break;
        default: result.push_back(NAN); break;
      }
    }
  }
  return values;
}

Numbers result_of(Module& module, const Numbers& inputs, uint32_t float_bits) {
  const Body& body = module.functions[FunctionId(0)].body;
  return evaluate_body(module, body, inputs, float_bits)[body.values().past().previous()];
}

void tolerate_all(Body& body) {
  for (const Value value : body.values()) {
    if (is_arithmetic(body[value].op) && computes_with_floats(body[value].op))
      body.edit(value).flags |= flag::kTolerances;
  }
}

std::string random_arithmetic(Choices& choices, Sort sort) { return Writer(choices, sort).write(); }

Numbers random_inputs(Choices& choices, Sort sort) {
  constexpr size_t kLanes = 30;
  constexpr uint32_t kSteps = 1 << 23;
  Numbers inputs;
  while (inputs.size() < kLanes) {
    const double step = choices.below(kSteps);
    const double size = (1 + step / kSteps) * (choices.one_in(2) ? 0.5 : 1);
    inputs.push_back(sort == Sort::integer ? step * 509 : choices.one_in(3) ? -size : size);
  }
  return inputs;
}

}  // namespace satura::test
