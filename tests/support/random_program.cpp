#include "tests/support/random_program.h"

#include <algorithm>
#include <map>
#include <string>

#include "ir/spirv_names.h"
#include "spirv/reader.h"
#include "tests/support/random_function.h"
#include "tests/support/tools.h"

namespace satura::test {
namespace {

// A shader in tests/random whose declarations a program takes over.
struct Skeleton {
  std::string_view file, environment;
};
constexpr std::array<Skeleton, 4> kSkeletons = {{{"portable.comp", "vulkan1.1"},
                                                 {"compute.comp", "vulkan1.3"},
                                                 {"fragment.frag", "vulkan1.0"},
                                                 {"fragment.frag", "vulkan1.2"}}};

Module read_skeleton(const Skeleton& skeleton) {
  static std::map<const Skeleton*, std::vector<uint32_t>> compiled;
  std::vector<uint32_t>& words = compiled[&skeleton];
  if (words.empty())
    words = compile_glsl(source_dir() / "tests/random" / skeleton.file, skeleton.environment);
  return read_spirv(words);
}

Type with_any_sign(ProgramParts& program, Type type) {
  return program.module.types.with_sign(type, program.choices.one_in(2));
}

void choose_palette(ProgramParts& program) {
  Types& types = program.module.types;
  Choices& choices = program.choices;
  Palette& palette = program.palette;
  const bool has_floats = program.repertoire == Repertoire::everything;
  palette.numbers = {types.numeric(Sort::integer, 32), types.boolean()};
  if (has_floats) {
    palette.floats = choices.among({Floats::precise, Floats::free, Floats::free, Floats::mixed});
    palette.numbers.push_back(types.numeric(Sort::floating, 32));
    palette.precision = choices.among(
        {Precision::full, Precision::few_relaxed, Precision::few_relaxed, Precision::many_relaxed});
    palette.has_volatile = choices.one_in(4);
  }
  for (int i = 0; i < 3; ++i) {
    const uint32_t lanes = 1 + choices.below(4);
    const Sort sort = has_floats && choices.one_in(2) ? Sort::floating : Sort::integer;
    const uint32_t bits = choices.among({32, 32, 16, 64, sort == Sort::integer ? 8 : 32});
    palette.numbers.push_back(choices.one_in(10) ? types.boolean(lanes) : types.numeric(sort, bits, lanes));
  }

  const auto member = [&] {
    const bool nests = !palette.aggregates.empty() && choices.one_in(3);
    return with_any_sign(program, choices.among(nests ? palette.aggregates : palette.numbers));
  };
  while (palette.aggregates.size() < 2) {
    const uint32_t kind = choices.below(has_floats ? 5 : 4), count = 2 + choices.below(3);
    TypeInfo info{.kind = TypeKind::structure};
    if (kind < 2) {
      const Global length = program.module.globals.numeric(palette.numbers[0], std::array{uint64_t{count}});
      info = {.kind = TypeKind::array, .count = count, .element = member(), .length = length};
    }
    while (kind >= 2 && kind < 4 && info.members.size() < count - 1) info.members.push_back(member());
    if (info.kind == TypeKind::structure && !palette.aggregates.empty()) {
      encode_string("Named", info.annotations.emplace_back(Carried{.opcode = spv::OpName}).operands);
    }
    palette.aggregates.push_back(kind < 2   ? types.intern(info)
                                 : kind < 4 ? types.add_nominal(info)
                                            : types.matrix(types.numeric(Sort::floating, 32, 2), count));
  }
}

Type any_declared_type(ProgramParts& program) {
  const Palette& palette = program.palette;
  return with_any_sign(
      program, program.choices.among(program.choices.one_in(3) ? palette.aggregates : palette.numbers));
}

void declare_variables(ProgramParts& program) {
  Module& module = program.module;
  for (uint32_t count = program.choices.below(3); count > 0; --count) {
    const Type type = any_declared_type(program);
    const Global variable = module.globals.add({.kind = GlobalKind::variable,
                                                .type = module.types.pointer(spv::StorageClassPrivate, type),
                                                .members = {module.zero(type)}});
    if (module.version >= 0x10400) module.entry_points[0].interface.push_back(variable);
  }
  for (const Global global : module.globals.keys()) {
    if (module.globals[global].kind != GlobalKind::variable) continue;
    const auto binding = find_decoration(module.globals[global].annotations, spv::DecorationBinding);
    switch (binding ? binding->front().word : 0) {
      case 1: program.results = global; break;
      case 2: program.volatile_buffer = global; break;
      case 3: program.open_buffer = global; break;
      case 4: program.texture = global; break;
      default: program.variables.push_back(global);
    }
  }
  if (program.palette.has_volatile) program.variables.push_back(program.volatile_buffer);
}

Opening choose_opening(ProgramParts& program) {
  const bool may_kill = program.module.entry_points[0].model == spv::ExecutionModelFragment;
  const uint32_t way = program.choices.below(12);
  if (way < 6) return Opening::plain;
  if (way < 9 || !may_kill) return Opening::returns_early;
  return way < 11 ? Opening::kills : Opening::kills_and_is_long;
}

// Pointer parameters must not alias, so there is one at most.
void add_callee(ProgramParts& program) {
  Module& module = program.module;
  Function function{.result =
                        program.choices.one_in(4) ? module.types.void_type() : any_declared_type(program)};
  function.parameters.resize(program.choices.below(3));
  for (Type& type : function.parameters) type = any_declared_type(program);
  const Opening opening = choose_opening(program);
  if (opening >= Opening::kills)
    function.parameters.insert(function.parameters.begin(), program.palette.numbers[0]);
  if (program.choices.one_in(2)) {
    function.parameters.push_back(
        module.types.pointer(spv::StorageClassFunction, any_declared_type(program)));
  }
  if (program.choices.one_in(3)) function.control = spv::FunctionControlDontInlineMask;
  FunctionWriter(program, function, program.choices.below(opening == Opening::plain ? 16 : 4)).write(opening);
  const FunctionId id = program.callees.emplace_back(module.functions.add(std::move(function)));
  if (opening == Opening::returns_early) program.early_returners.push_back(id);
  if (opening >= Opening::kills) program.killers.push_back(id);
}

}  // namespace

RandomProgram random_program(Choices& choices, Repertoire repertoire) {
  const Skeleton& skeleton =
      kSkeletons[repertoire == Repertoire::portable ? 0 : 1 + choices.below(kSkeletons.size() - 1)];
  Module module = read_skeleton(skeleton);
  module.capabilities.insert(module.capabilities.end(),
                             {spv::CapabilityInt8, spv::CapabilityInt16, spv::CapabilityInt64,
                              spv::CapabilityFloat16, spv::CapabilityFloat64});
  if (skeleton.environment == "vulkan1.3")
    module.capabilities.push_back(spv::CapabilityGroupNonUniformBallot);
  if (module.version < 0x10400) {
    Carried extension{.opcode = spv::OpExtension};
    encode_string("SPV_KHR_no_integer_wrap_decoration", extension.operands);
    module.preamble.insert(module.preamble.begin(), std::move(extension));
  }
  ProgramParts program{.module = module, .choices = choices, .repertoire = repertoire};
  choose_palette(program);
  declare_variables(program);
  for (uint32_t count = choices.below(4); count > 0; --count) add_callee(program);
  FunctionWriter(program, module.functions[module.entry_points[0].function], 8 + choices.below(56)).write();
  return {std::move(module), skeleton.environment};
}

}  // namespace satura::test
