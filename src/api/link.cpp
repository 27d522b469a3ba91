#include "satura/link.h"

#include <algorithm>
#include <deque>

#include "api/guarded.h"
#include "api/rule_options.h"
#include "api/transform.h"
#include "ir/stages.h"
#include "ir/verify.h"
#include "link/link.h"

namespace satura {
namespace {

std::vector<VaryingChange> summarize(std::span<const linker::LaneHistory> lanes,
                                     std::span<const size_t> order) {
  constexpr std::array kFates = {VaryingFate::unused, VaryingFate::kept, VaryingFate::constant,
                                 VaryingFate::repeated};
  std::vector<VaryingChange> changes;
  const linker::LaneHistory* last = nullptr;
  for (const linker::LaneHistory& lane : lanes) {
    const bool has_place = lane.fate == linker::Fate::live || lane.fate == linker::Fate::repeated;
    const bool goes_on =
        last != nullptr && last->stage == lane.stage && last->varying == lane.varying &&
        last->fate == lane.fate && lane.slot.component() != 0 &&
        (!has_place || (lane.now.offset == last->now.offset + lane.width && lane.now.component() != 0));
    if (!goes_on) {
      changes.push_back({.writer = static_cast<uint32_t>(order[lane.stage]),
                         .reader = static_cast<uint32_t>(order[lane.stage + 1]),
                         .name = lane.name,
                         .location = lane.slot.location(),
                         .component = lane.slot.component(),
                         .fate = kFates[lane.fate],
                         .new_location = has_place ? lane.now.location() : 0,
                         .new_component = has_place ? lane.now.component() : 0});
    }
    changes.back().component_count += lane.width;
    last = &lane;
  }
  return changes;
}

// Puts the stage's name before the cause.
template <class Work>
auto in_stage(const std::string& name, Work work) {
  try {
    return work();
  } catch (const InvalidInput& error) {
    fail("{}: {}", name, error.what());
  } catch (const InvalidOptions& error) {
    fail<InvalidOptions>("{}: {}", name, error.what());
  } catch (const Unsupported& error) {
    fail<Unsupported>("{}: {}", name, error.what());
  }
}

class Linking {
 public:
  Linking(std::span<const Stage> stages, Options options) : stages_(stages), options_(std::move(options)) {
    options_.level = std::max(options_.level, Level::simplify);
    for (const Stage& stage : stages)
      names_.push_back(stage.name.empty() ? format("#{}", names_.size() + 1) : stage.name);
  }

  LinkResult run() {
    for (size_t i = 0; i < stages_.size(); ++i) rules_.push_back(choose_rules(options_));
    try {
      return link_all();
    } catch (const Unsupported& error) {
      return optimize_apart(error.what());
    } catch (const InvalidInstruction& error) {
      // The reader has verified the inputs, so satura made this instruction.
      throw InternalError(error.what());
    }
  }

 private:
  LinkResult link_all() {
    LinkResult result{.status = Status::optimized,
                      .stages = std::vector<Result>(stages_.size(), {Status::optimized})};
    std::vector<Module> modules = read_all(result);
    const std::vector<size_t> order = order_stages(modules, names_);
    std::deque<StagedPipeline> pipelines;
    std::vector<linker::Stage> in_order;
    for (const size_t i : order) {
      in_stage(names_[i], [&] {
        pipelines.emplace_back(modules[i],
                               pipeline_options(options_, rules_[i].rulebook(), &result.stages[i].warnings));
      });
      in_order.push_back({modules[i], names_[i]});
    }
    const auto simplify = [&](size_t stage, bool has_only_moves) {
      pipelines[stage].simplify_again(has_only_moves);
    };
    result.varyings = summarize(linker::link_stages(in_order, {!options_.keep_locations, simplify}), order);

    for (size_t position = 0; position < order.size(); ++position) {
      const size_t i = order[position];
      Result& stage = result.stages[i];
      stage.words = in_stage(names_[i], [&] {
        pipelines[position].finish();
        return write_as_asked(modules[i], options_);
      });
      std::ranges::move(rules_[i].warnings(), std::back_inserter(stage.warnings));
      rules_[i].report_counts(stage);
    }
    return result;
  }

  // One list of constants serves all stages, so only one that none of them has gets a warning.
  std::vector<Module> read_all(LinkResult& result) const {
    std::vector<Module> modules;
    SpecConstants all = chosen_constants(options_);
    for (size_t i = 0; i < stages_.size(); ++i) {
      SpecConstants own = chosen_constants(options_);
      modules.push_back(in_stage(names_[i], [&] { return read_as_asked(stages_[i].words, options_, own); }));
      for (auto& [id, setting] : all.settings) setting.is_used |= own.settings[id].is_used;
    }
    for (const auto& [id, setting] : all.settings) {
      if (!setting.is_used && setting.freezes && !modules.empty())
        result.stages[0].warnings.push_back(format("no stage has the specialization constant {}", id));
    }
    return modules;
  }

  LinkResult optimize_apart(std::string cause) const {
    LinkResult result{.status = Status::unchanged, .message = std::move(cause)};
    for (size_t i = 0; i < stages_.size(); ++i) {
      Result stage = optimize(stages_[i].words, options_);
      if (!stage.ok()) return {stage.status, format("{}: {}", names_[i], stage.message)};
      result.stages.push_back(std::move(stage));
    }
    return result;
  }

  std::span<const Stage> stages_;
  Options options_;
  std::vector<std::string> names_;
  std::vector<ChosenRules> rules_;
};

}  // namespace

LinkResult link(std::span<const Stage> stages, const Options& options) noexcept {
  return guarded([&] { return Linking(stages, options).run(); });
}

}  // namespace satura
