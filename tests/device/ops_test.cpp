// The folder, the interpreter and the prover share one meaning of each op, so they could be wrong together.
// Here a device runs every op at every width, and must agree with `evaluate`.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <string>

#include "api/write.h"
#include "check/constants.h"
#include "eval/evaluate.h"
#include "eval/evaluate_cells.h"
#include "eval/numbers.h"
#include "ir/type_name.h"
#include "rules/licence.h"
#include "support/format.h"
#include "tests/device/lavapipe.h"
#include "tests/support/tools.h"
#include "text/parser.h"

namespace satura::test {
namespace {

constexpr uint32_t kSamples = 512;
// Each sample has a row of 64-bit slots: the lanes of its operands, and then those of its result.
constexpr uint32_t kRow = 32;

constexpr std::string_view kHeader = R"(
spirv 1.3
capabilities Shader Int8 Int16 Int64 Float16 Float64 SignedZeroInfNanPreserve
OpExtension "SPV_KHR_float_controls"
OpMemoryModel Logical GLSL450
entry GLCompute @main "main" (@id) [OpExecutionMode LocalSize 8 1 1, OpExecutionMode SignedZeroInfNanPreserve 16,
  OpExecutionMode SignedZeroInfNanPreserve 32, OpExecutionMode SignedZeroInfNanPreserve 64]
type $Row = array<i64, 32> [OpDecorate ArrayStride 8]
type $Rows = array<$Row> [OpDecorate ArrayStride 256]
type $Data = struct {$Rows} [OpDecorate Block, OpMemberDecorate 0 Offset 0]
var @data: ptr<StorageBuffer, $Data> [OpDecorate DescriptorSet 0, OpDecorate Binding 0]
var @id: ptr<Input, i32x3> [OpDecorate BuiltIn GlobalInvocationId]
fn @main() {
  %ids = load @id
  %row = swizzle %ids.x
)";

struct Signature {
  bool operator==(const Signature&) const = default;

  std::vector<Type> operands;
  Type result;
};

// The text of a shader that applies one op to each row.
class ShaderText {
 public:
  ShaderText(const Types& types, Op op, const Signature& signature) : types_(types) {
    std::string args;
    for (const Type type : signature.operands) args += (args.empty() ? "" : ", ") + load(type);
    const std::string result = define(name(signature.result), format("{} {} [precise]", info(op).name, args));
    const TypeInfo& type = types[signature.result];
    if (type.kind != TypeKind::matrix) store(result, type);
    for (uint32_t i = 0; type.kind == TypeKind::matrix && i < type.count; ++i) {
      store(define(name(type.element), format("extract {}, {}", result, i)), types[type.element]);
    }
  }

  std::string text() const { return text_ + "}\n"; }

 private:
  std::string name(Type type) const { return numeric_type_name(types_, type); }
  std::string define(const std::string& type, const std::string& expression) {
    text_ += format("%{}{} = {}\n", ++count_, type.empty() ? "" : ": " + type, expression);
    return format("%{}", count_);
  }
  std::string next_slot() { return define("", format("access @data, 0, %row, {}", slot_++)); }

  std::string load(Type type) {  // NOLINT(misc-no-recursion)
    const TypeInfo& info = types_[type];
    if (!info.is_scalar()) {
      std::string parts = load(info.element);
      for (uint32_t i = 1; i < info.count; ++i) parts += ", " + load(info.element);
      return define(name(type), (info.kind == TypeKind::matrix ? "construct " : "swizzle ") + parts);
    }
    std::string value = define("", "load " + next_slot());
    if (info.sort == Sort::boolean) return define("", format("ine {}, 0", value));
    if (info.bits < 64) value = define(format("i{}", info.bits), "u2u " + value);
    return info.sort == Sort::floating ? define(name(type), format("bitcast {}", value)) : value;
  }

  void store(const std::string& vector, const TypeInfo& type) {
    for (uint32_t lane = 0; lane < type.lanes; ++lane) {
      std::string value =
          type.lanes == 1 ? vector : define("", format("swizzle {}.{}", vector, "xyzw"[lane]));
      if (type.sort == Sort::boolean) value = define("i32", format("select {}, 1, 0", value));
      if (type.sort == Sort::floating) value = define(format("i{}", type.bits), format("bitcast {}", value));
      if (type.bits < 64) value = define("i64", format("u2u {}", value));
      const std::string slot = next_slot();
      text_ += format("store {}, {}\n", slot, value);
    }
  }

  const Types& types_;
  std::string text_{kHeader};
  uint32_t count_ = 0, slot_ = 0;
};

class OpOnDevice : public testing::TestWithParam<size_t> {
 protected:
  static Op op() { return static_cast<Op>(GetParam()); }

  // All that Vulkan allows, with the shared width and the open one each of any size. Matrices are not square.
  std::vector<Signature> signatures() {
    std::vector<Signature> found;
    for (const Sort sort : {Sort::integer, Sort::floating}) {
      for (const uint32_t shared : {8, 16, 32, 64}) {
        for (const uint32_t open : {8, 16, 32, 64}) {
          const Signature signature = signature_for(sort, shared, open);
          if (signature.result && std::ranges::find(found, signature) == found.end())
            found.push_back(signature);
        }
      }
    }
    return found;
  }

  Signature signature_for(Sort any_sort, uint32_t shared, uint32_t open) {
    Types& types = module.types;
    const OpInfo& row = info(op());
    // Of the widths that an operand leaves open, such as a shift count's, one is enough.
    const bool is_conversion = op() >= Op::u2u && op() <= Op::bitcast;
    if (!is_conversion) open = op() == Op::refract ? shared : 32;
    const auto type_of = [&](Shape shape, uint32_t any_bits) {
      const Sort sort = shape.sort == Sort::none ? any_sort : shape.sort;
      const uint32_t bits = shape.bits == Shape::kShared ? shared
                            : shape.bits == Shape::kAny  ? any_bits
                                                         : shape.bits;
      if (sort == Sort::floating && bits == 8) return Type();
      const bool is_fixed = shape.lanes != Shape::kShared && shape.lanes < Shape::kAny;
      const uint32_t lanes = op() == Op::bitcast    ? 64 / bits
                             : is_fixed             ? shape.lanes
                             : has(op(), kLanewise) ? 2
                                                    : 3;
      return lanes > 4 ? Type() : types.numeric(sort, bits, lanes);
    };
    Signature signature;
    for (const Shape shape : row.operands())
      signature.operands.push_back(type_of(shape, is_conversion ? shared : open));
    if (std::ranges::count(signature.operands, Type()) != 0) return {};
    if (op() >= Op::mat_times_vec) {
      const Type three = signature.operands[0], two = types.with_lanes(three, 2);
      if (op() != Op::vec_times_mat && op() != Op::outer_product)
        signature.operands[0] = types.matrix(three, 2);
      if (op() == Op::mat_times_vec || op() == Op::outer_product) signature.operands[1] = two;
      if (op() == Op::vec_times_mat) signature.operands[1] = types.matrix(three, 2);
      if (op() == Op::determinant || op() == Op::inverse) signature.operands[0] = types.matrix(three, 3);
      if (op() == Op::mat_times_mat) signature.operands[1] = types.matrix(two, 4);
    }
    const Type wanted = type_of(op() == Op::bitcast ? Shape{Sort::integer, Shape::kAny} : row.result, open);
    signature.result = result_type(types, op(), signature.operands, wanted);
    const bool is_allowed = signature.result &&
                            (op() != Op::bitcast || signature.result != signature.operands[0]) &&
                            Licence(module).has_op(op(), signature.operands[0], signature.result);
    return is_allowed ? signature : Signature();
  }

  // Vulkan bounds the error of an approximate op only for ordinary operands.
  static uint64_t draw(const TypeInfo& type, uint32_t sample, uint32_t slot) {
    const bool is_tame = has(op(), kApproximate) && type.sort == Sort::floating;
    const uint64_t bits =
        check::Inputs{.seed = is_tame ? sample * 4 : sample}.draw(check::blank_cell(type), slot).bits;
    // Vulkan leaves remainders of negative numbers open, and lavapipe gives those of srem for both.
    return op() == Op::smod ? bits & low_mask(type.bits - 1) : bits;
  }

  static bool agree(const TypeInfo& type, uint64_t wanted, uint64_t got) {
    if (type.sort != Sort::floating || wanted == got) return wanted == got;
    const double x = decode_float(wanted, type.bits), y = decode_float(got, type.bits);
    if (std::isnan(x) && std::isnan(y)) return true;
    if (!has(op(), kApproximate)) return false;
    return std::abs(x - y) <= (type.bits == 16 ? 0x1p-5 : 0x1p-11) * std::max(1.0, std::abs(x));
  }

  // On doubles, lavapipe may lose the sign of a zero, as Vulkan allows, and it rounds 1.5 to an "even" 1,
  // which is its fault. The 16- and 32-bit runs cover both cases of the same code here.
  static bool is_misrounded_by_lavapipe(const Datum& operand, uint32_t lane, uint64_t wanted) {
    if (operand.type->bits != 64 || op() < Op::ftrunc || op() > Op::fround_even) return false;
    const double x = decode_float(operand.lanes[lane], 64);
    return wanted == encode_float(-0.0, 64) ||
           (op() == Op::fround_even && std::abs(x - std::trunc(x)) == 0.5);
  }

  static bool has_denormal(const Datum& datum) {
    return datum.type->sort == Sort::floating && std::ranges::any_of(datum.lanes, [&](uint64_t lane) {
             return FloatFormat{.bits = datum.type->bits}.is_denormal(decode_float(lane, datum.type->bits));
           });
  }

  void test(const Signature& signature) {
    std::vector<uint64_t> slots(size_t{kSamples} * kRow);
    std::vector<std::vector<Datum>> samples(kSamples);
    uint32_t first_result = 0;
    for (const Type operand : signature.operands) {
      const TypeInfo& type = module.types[operand];
      for (uint32_t sample = 0; sample < kSamples; ++sample) {
        const std::span lanes = std::span(slots).subspan(sample * kRow + first_result, type.lanes);
        for (uint32_t lane = 0; lane < type.lanes; ++lane)
          lanes[lane] = draw(type, sample, first_result + lane);
        samples[sample].push_back({&type, lanes});
      }
      first_result += type.lanes;
    }

    // The device is spared operands whose behaviour is undefined.
    const TypeInfo& type = module.types[signature.result];
    std::vector<Evaluation> wanted;
    Buffer buffer;
    for (uint32_t sample = 0; sample < kSamples; ++sample) {
      if (evaluate(module, op(), type, samples[sample]).outcome == Outcome::trap) {
        std::ranges::fill(std::span(slots).subspan(size_t{sample} * kRow, kRow), 1);
      }
      wanted.push_back(evaluate(module, op(), type, samples[sample]));
    }
    for (const uint64_t slot : slots)
      buffer.insert(buffer.end(), {static_cast<uint32_t>(slot), static_cast<uint32_t>(slot >> 32)});

    Module shader = parse_module(ShaderText(module.types, op(), signature).text());
    const std::vector<uint32_t> words = write_spirv(shader, Unused::keep);
    ASSERT_EQ(validation_errors(words, "vulkan1.1"), "");
    buffer = run_on_lavapipe(words, {.buffers = {buffer}, .groups = kSamples / 8})[0];

    uint32_t compared = 0, failures = 0;
    for (uint32_t sample = 0; sample < kSamples && failures < 3; ++sample) {
      const Evaluation& result = wanted[sample];
      const std::vector<Cell> cells = interpreted(type, samples[sample]);
      if (std::ranges::any_of(samples[sample], has_denormal) || has_denormal({&type, result.lanes})) continue;
      for (uint32_t lane = 0; lane < type.lanes; ++lane) {
        // The interpreter holds a smoothstep with reversed edges to its formula, which SPIR-V does not.
        const bool is_undefined = (result.undefined_lanes >> lane & 1) != 0;
        ASSERT_EQ(cells[lane].certainty == Certainty::undefined, is_undefined && op() != Op::fsmoothstep);
        if (is_undefined || cells[lane].certainty != Certainty::known) continue;
        ASSERT_EQ(cells[lane].bits, result.lanes[lane]);
        const size_t at = 2 * size_t{sample * kRow + first_result + lane};
        const uint64_t got = buffer[at] | uint64_t{buffer[at + 1]} << 32;
        if (is_misrounded_by_lavapipe(samples[sample][0], lane, result.lanes[lane])) continue;
        ++compared;
        if (agree(type, result.lanes[lane], got)) continue;
        ++failures;
        ADD_FAILURE() << format("{} lane {} is {}, not {}, for{}", info(op()).name, lane, show(type, got),
                                show(type, result.lanes[lane]), show(samples[sample]));
      }
    }
    EXPECT_TRUE(failures > 0 || compared > kSamples / 16) << "only " << compared << " lanes were compared";
  }

  // The interpreter's domain, which also tells the lanes in which devices may differ.
  std::vector<Cell> interpreted(const TypeInfo& type, const std::vector<Datum>& sample) const {
    std::array<std::vector<Cell>, kMaxArity> cells;
    std::vector<CellOperand> operands;
    for (const Datum& datum : sample) {
      std::vector<Cell>& own = cells.at(operands.size());
      for (const uint64_t lane : datum.lanes) own.push_back(check::blank_cell(*datum.type).with_bits(lane));
      operands.push_back({datum.type, own});
    }
    std::vector<Cell> result(type.lanes);
    EXPECT_EQ(evaluate_cells(module, op(), {}, operands, type, result), Hazard::none);
    return result;
  }

  static std::string show(const TypeInfo& type, uint64_t bits) {
    return describe(check::blank_cell(type).with_bits(bits));
  }
  static std::string show(const std::vector<Datum>& operands) {
    std::string text;
    for (const Datum& operand : operands) {
      for (const uint64_t lane : operand.lanes) text += " " + show(*operand.type, lane);
      text += ";";
    }
    return text;
  }

  Module module = parse_module("");
};

TEST_P(OpOnDevice, AgreesWithEvaluate) {
  const std::vector<Signature> all = signatures();
  ASSERT_FALSE(all.empty());
  for (const Signature& signature : all) {
    SCOPED_TRACE(numeric_type_name(module.types, signature.operands[0]) + " to " +
                 numeric_type_name(module.types, signature.result));
    test(signature);
  }
}

INSTANTIATE_TEST_SUITE_P(Every, OpOnDevice, testing::Range(static_cast<size_t>(Op::iadd), kOpCount),
                         [](const auto& op) { return std::string(kOpTable[op.param].name); });

}  // namespace
}  // namespace satura::test
