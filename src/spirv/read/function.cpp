#include "spirv/read/function.h"

#include "ir/export_values.h"
#include "ir/spirv_names.h"
#include "ir/verify.h"
#include "spirv/read/flow_graph.h"
#include "spirv/read/structure.h"
#include "spirv/read/translator.h"

namespace satura {

void read_signature(ReadContext& context, std::span<const Instruction> code) {
  const Instruction& head = code[0];
  context.place = &head;
  Module& module = context.module();
  Function& function = module.functions[context.function(head.result)];
  function.result = context.type(head.type);
  function.control = context.carry(head).operands[0].word;
  function.annotations = context.annotations(head.result);

  const Carried& signature = module.types[context.type(head[1])].carried;
  if (signature.opcode != spv::OpTypeFunction) fail("%{} is not a function type", head[1]);
  if (signature.operands[0] != Operand::of(function.result)) fail("its result differs from its type's");
  for (const Operand& parameter : std::span(signature.operands).subspan(1)) {
    if (parameter.kind != Operand::Kind::type) fail("%{} has a parameter that is not a type", head[1]);
    function.parameters.emplace_back(parameter.word);
  }
}

void read_body(ReadContext& context, const FloatModes& modes, const MemoryOrder& order,
               std::span<const Instruction> code, Strictness strictness) {
  const Instruction& head = code[0];
  const FunctionId id = context.function(head.result);
  Function& function = context.module().functions[id];
  const size_t expected_size = code.size() + code.size() / 4;
  function.body = Body(expected_size);
  Translator translator(context, modes, order, id, expected_size);

  size_t parameter_count = 0;
  for (code = code.subspan(1); !code.empty() && code[0].opcode() != spv::OpLabel; code = code.subspan(1)) {
    if (context.is_debug_position(code[0])) continue;
    context.place = code.data();
    if (code[0].opcode() != spv::OpFunctionParameter) fail("it stands outside a block");
    if (parameter_count == function.parameters.size() ||
        function.parameters[parameter_count++] != context.type(code[0].type)) {
      fail("it does not match the function's type");
    }
    translator.bind(code[0], translator.add_param(code[0]));
  }
  context.place = &head;
  if (parameter_count != function.parameters.size()) fail("it has fewer parameters than its type");
  if (code.empty()) {
    if (!has_decoration(function.annotations, spv::DecorationLinkageAttributes)) fail("it has no body");
    return;
  }

  const FlowGraph graph = read_flow_graph(context, id, code);
  read_structure(context, translator, graph);

  Table<Value, Value> moved_from;
  try {
    moved_from = export_values(context.module(), id);
    verify(context.module(), id, strictness);
  } catch (const InvalidInstruction& error) {
    context.place =
        translator.source_of(moved_from.contains(error.value) ? moved_from[error.value] : error.value);
    throw;
  }
}

}  // namespace satura
