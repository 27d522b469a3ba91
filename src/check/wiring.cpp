#include "check/wiring.h"

#include <algorithm>
#include <set>

#include "check/inputs.h"
#include "ir/spirv_names.h"
#include "ir/variables.h"
#include "support/format.h"

namespace satura::check {
namespace {

uint32_t number_of(const Varying& varying, uint32_t decoration) {
  return decoration_number(varying.decorations, decoration).value_or(0);
}

// The rasterizer takes the built-ins, so it is for the usual comparison to see them.
std::map<Global, uint32_t> wire(const StageInterface& interface, uint32_t consumer) {
  std::map<Global, uint32_t> wired;
  for (uint32_t i = 0; i < interface.variables.size(); ++i) {
    if (consumer != spv::ExecutionModelFragment || !interface.is_built_in(interface.variables[i]))
      wired[interface.variables[i].global] = i;
  }
  return wired;
}

// Calls `visit(varying, slot, element, cell)` for each cell of a variable.
template <class AnyCell, class Visit>
void for_each_cell(const StageInterface& interface, uint32_t number, std::span<AnyCell> cells, Visit visit) {
  const VaryingVariable& variable = interface.variables[number];
  for (size_t next = 0, element = 0; next < cells.size(); ++element) {
    for (uint32_t i = variable.first; i < variable.past; ++i) {
      const Varying& varying = interface.varyings[i];
      for (uint32_t lane = 0; lane < varying.lanes; ++lane)
        visit(varying, varying.slot_of(lane), element, cells[next++]);
    }
  }
}

uint64_t pick_vertex(const Varying& input, uint64_t seed, uint32_t invocation) {
  const auto has = [&](uint32_t decoration) { return has_decoration(input.decorations, decoration); };
  if (has(spv::DecorationFlat) || has(spv::DecorationPerPrimitiveEXT)) return scramble(seed, 0);
  const uint32_t kind = 1 + (has(spv::DecorationNoPerspective) ? 1 : 0) +
                        (has(spv::DecorationSample)     ? 4
                         : has(spv::DecorationCentroid) ? 2
                                                        : 0);
  return scramble(seed, 8 * invocation + kind);
}

}  // namespace

Wiring::Wiring(const Module& module, bool has_previous, std::optional<uint32_t> next)
    : model_(module.entry_points[0].model) {
  if (has_previous)
    inputs_ = wire(in_.emplace(module, module.entry_points[0], spv::StorageClassInput), model_);
  if (next) outputs_ = wire(out_.emplace(module, module.entry_points[0], spv::StorageClassOutput), *next);
}

bool Wiring::shades_by_sample() const {
  return in_ && model_ == spv::ExecutionModelFragment &&
         std::ranges::any_of(in_->varyings, [](const Varying& input) {
           return has_decoration(input.decorations, spv::DecorationSample);
         });
}

std::string Wiring::describe_captures() const {
  std::multiset<std::string> captures;
  for (const Varying& output : out_ ? std::span<const Varying>(out_->varyings) : std::span<const Varying>()) {
    if (!is_captured(output)) continue;
    captures.insert(format("{} lanes at offset {} of buffer {} with stride {}", output.lanes,
                           number_of(output, spv::DecorationOffset),
                           number_of(output, spv::DecorationXfbBuffer),
                           number_of(output, spv::DecorationXfbStride)));
  }
  std::string text;
  for (const std::string& capture : captures) text += (text.empty() ? "" : ", ") + capture;
  return text.empty() ? "nothing" : text;
}

void Wiring::feed(Global input, const Passed& passed, uint64_t seed, uint32_t invocation,
                  std::span<Cell> cells) const {
  const auto number = inputs_.find(input);
  if (!in_ || number == inputs_.end()) return;
  const bool is_arrayed = bool{in_->variables[number->second].per_vertex};
  for_each_cell(
      *in_, number->second, cells, [&](const Varying& varying, VaryingSlot slot, size_t element, Cell& cell) {
        const bool is_patch = slot.space == VaryingSlot::per_patch;
        if (!is_patch && passed.vertices.empty()) return;
        const uint64_t vertex = is_arrayed ? element : pick_vertex(varying, seed, invocation);
        const Passed::Cells& written =
            is_patch ? passed.patch : passed.vertices[vertex % passed.vertices.size()];
        const auto found = written.find(slot);
        if (found != written.end() && found->second.sort == cell.sort && found->second.width == cell.width)
          cell = found->second;
      });
}

void Wiring::collect(Global output, std::span<const Cell> cells, Passed& passed,
                     std::multimap<std::pair<uint32_t, uint32_t>, Cell>& captured) const {
  if (!out_) return;
  const uint32_t number = outputs_.at(output);
  const bool is_arrayed = bool{out_->variables[number].per_vertex};
  for_each_cell(*out_, number, cells,
                [&](const Varying& varying, VaryingSlot slot, size_t element, const Cell& cell) {
                  if (is_captured(varying))
                    captured.emplace(std::pair(number_of(varying, spv::DecorationXfbBuffer),
                                               number_of(varying, spv::DecorationOffset)),
                                     cell);
                  if (cell.certainty == Certainty::undefined) return;
                  if (slot.space == VaryingSlot::per_patch) {
                    passed.patch[slot] = cell;
                  } else if (const size_t vertex = is_arrayed ? element : passed.vertices.size() - 1;
                             vertex < passed.vertices.size()) {
                    passed.vertices[vertex][slot] = cell;
                  }
                });
}

}  // namespace satura::check
