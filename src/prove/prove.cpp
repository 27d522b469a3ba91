#include "prove/prove.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <future>
#include <map>
#include <mutex>
#include <thread>

#include "prove/solver.h"
#include "support/error.h"

namespace satura {
namespace {

constexpr int kSamples = 400, kWitnessSamples = 40, kSpecialSamples = 2000;

struct Finding {
  Verdict verdict = Verdict::exact;
  std::string detail;
};

class Prover {
 public:
  Prover(const RuleTables& tables, unsigned seconds) : tables_(tables), solver_(context_, seconds) {}

  // An entry in NIR's notation is judged by NIR's meaning. If SPIR-V's fails it, its use must bring a
  // warning.
  Finding prove(const Rule& rule) {
    if (!rule.is_from_nir) return prove(rule, Dialect::spirv);
    Finding in_nir = prove(rule, Dialect::nir);
    if (in_nir.verdict >= Verdict::unknown) return in_nir;
    const Finding in_spirv = prove(rule, Dialect::spirv);
    if (in_spirv.verdict < Verdict::unknown) return {in_nir.verdict, warning_of_nans(rule)};
    if (!rule.may_be_less_defined)
      return {in_spirv.verdict, in_spirv.detail + "\nit holds under NIR's meaning, but this is SPIR-V's"};
    return {in_nir.verdict,
            format("under NIR's meaning only, so satura warns when it applies the entry; under SPIR-V's:\n{}",
                   in_spirv.detail)};
  }

 private:
  // `~` allows it, but a comparison is how shaders deal with a NaN.
  std::string warning_of_nans(const Rule& rule) const {
    const auto compares_floats = [](const Term& term) {
      return has(term.op, kCompares) && computes_with_floats(term.op);
    };
    const bool is_affected =
        rule.needs.has(flag::kNoNan) &&
        std::ranges::any_of(tables_.terms_of(rule).first(rule.pattern_size), compares_floats);
    return is_affected
               ? "it assumes that no compared value is NaN, so it may change what a shader makes of one"
               : "";
  }

  Finding prove(const Rule& rule, Dialect dialect) {
    std::vector<Instance> instances;
    Finding finding;
    try {
      instances = instances_of(module_, tables_, rule, 1, dialect);
      finding = prove(instances);
    } catch (const Unsupported& error) {
      finding = {Verdict::unknown, error.what()};
    } catch (const z3::exception& error) {
      finding = {Verdict::unknown, format("the solver failed: {}", error.msg())};
    }
    if (finding.verdict == Verdict::refuted || instances.empty() || !is_over_reals(instances)) return finding;
    const std::string found = sample_special_values(instances);
    if (found.empty()) return finding;
    return {Verdict::refuted, found + "\nto round differently is not enough; it may need nnan, ninf or nsz"};
  }

  static bool is_over_reals(const std::vector<Instance>& instances) {
    return instances[0].freedoms.has_any(flag::kInexact);
  }

  Finding prove(const std::vector<Instance>& instances) {
    if (instances.empty())
      return {Verdict::unknown, "it never applies: the types of its two sides never fit"};
    for (const Instance& instance : instances) {
      Finding finding = prove(instance);
      if (finding.verdict == Verdict::unknown) {
        if (&instance != instances.data()) {
          finding.detail += format("\nproved only at the {} choices of types before that, up to {}",
                                   &instance - instances.data(), describe_types(module_, (&instance)[-1]));
        }
        for (const Instance& other : instances) {
          if (std::string found = sample(other); !found.empty()) return {Verdict::refuted, found};
        }
      }
      if (finding.verdict > Verdict::over_the_reals) return finding;
    }
    if (!can_apply(instances))
      return {Verdict::unknown, "it never applies: its condition cannot hold where its pattern is defined"};
    return {is_over_reals(instances) ? Verdict::over_the_reals : Verdict::exact};
  }

  Finding prove(const Instance& instance) {
    const Claim claim = state_claim(context_, module_, instance, Choice::as_the_device);
    // Over the reals, all widths ask the same.
    if (!asked_.emplace(claim.fails.id(), claim.fails).second) return {};
    const Answer answer = solver_.decide(claim.fails, claim);
    if (answer.result == z3::unsat) return {};
    if (!answer.model)
      return {Verdict::unknown, format("the solver did not finish at {}", describe_types(module_, instance))};

    // Samples are plainer to read than a solver's numbers.
    std::string found = sample(instance);
    if (found.empty())
      found =
          run_trial(module_, instance, read_model(module_, instance, claim, *answer.model)).counterexample;
    if (!found.empty()) return {Verdict::refuted, found};

    const Claim lenient = state_claim(context_, module_, instance, Choice::as_the_folder);
    const bool is_new = !instance.reuses_matched_op && !z3::eq(lenient.fails, claim.fails);
    if (is_new && solver_.decide(lenient.fails, lenient).result == z3::unsat) return {};
    return {Verdict::unknown,
            format("no proof at {}, and the interpreter finds no counterexample\n{}",
                   describe_types(module_, instance),
                   claim.is_over_reals ? "it may rest on a rounded literal, or on more than the axioms"
                                       : "it may depend on a device's rounding, and so need `inexact`")};
  }

  std::string sample(const Instance& instance) {
    for (int i = 0; i < kSamples; ++i) {
      Trial trial = run_trial(module_, instance, sampler_.draw(module_, instance));
      if (!trial.counterexample.empty()) return std::move(trial.counterexample);
    }
    return {};
  }

  std::string sample_special_values(const std::vector<Instance>& instances) {
    for (size_t i = 0; i < kSpecialSamples; ++i) {
      const Instance& instance = instances[i % instances.size()];
      Trial trial =
          run_trial_of_special_values(module_, instance, sampler_.draw_special_values(module_, instance));
      if (!trial.counterexample.empty()) return std::move(trial.counterexample);
    }
    return {};
  }

  bool can_apply(const std::vector<Instance>& instances) {
    for (int i = 0; i < kWitnessSamples; ++i) {
      const Instance& instance = instances[i % instances.size()];
      if (run_trial(module_, instance, sampler_.draw(module_, instance)).fires) return true;
    }
    return std::ranges::any_of(instances, [&](const Instance& instance) {
      const Claim claim = state_claim(context_, module_, instance, Choice::as_the_device);
      return solver_.decide(claim.applies, claim).result != z3::unsat;
    });
  }

  const RuleTables& tables_;
  Module module_ = module_for_instances();
  z3::context context_;
  Solver solver_;
  Sampler sampler_;
  std::map<unsigned, z3::expr> asked_;
};

// Each family gets a solver of its own, so that no verdict depends on how the threads shared the work.
Proof prove_family(const RuleTables& tables, std::span<const Rule> members, unsigned seconds) {
  const auto start = std::chrono::steady_clock::now();
  Prover prover(tables, seconds);
  Proof proof{members[0].name};
  for (size_t i = 0; i < members.size() && proof.verdict < Verdict::unknown; ++i) {
    const Finding finding = prover.prove(members[i]);
    proof.verdict = std::max(proof.verdict, finding.verdict);
    if (finding.detail.empty()) continue;
    const std::string_view root = info(tables.terms_of(members[i])[0].op).name;
    proof.detail = (members.size() > 1 ? format("in member {} of the family, on {}\n", i + 1, root) : "") +
                   finding.detail;
  }
  proof.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return proof;
}

}  // namespace

std::vector<Proof> prove_rules(const RuleTables& tables, const ProofOptions& options) {
  std::vector<std::span<const Rule>> families;
  for (std::span<const Rule> rest = tables.rules; !rest.empty();
       rest = rest.subspan(families.back().size())) {
    families.emplace_back(rest.begin(), std::ranges::find_if(rest, [&](const Rule& rule) {
                            return rule.name != rest[0].name;
                          }));
  }
  std::vector<Proof> proofs(families.size());
  std::atomic<size_t> next = 0;
  size_t done = 0;
  std::mutex progress;
  const auto work = [&] {
    for (size_t i = next++; i < families.size(); i = next++) {
      proofs[i] = prove_family(tables, families[i], options.seconds);
      const std::lock_guard lock(progress);
      if (options.on_progress) options.on_progress(proofs[i], ++done, proofs.size());
    }
  };
  std::vector<std::future<void>> workers(std::max(1U, std::thread::hardware_concurrency()));
  for (std::future<void>& worker : workers) worker = std::async(std::launch::async, work);
  for (std::future<void>& worker : workers) worker.get();
  return proofs;
}

}  // namespace satura
