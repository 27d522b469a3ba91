// `make prove` proves the built-in rules. These tests are about the prover.
#include "prove/prove.h"

#include <gmock/gmock.h>

#include "rules/rule_set.h"
#include "tests/support/tools.h"

namespace satura::test {
namespace {

using testing::EndsWith;
using testing::HasSubstr;
using testing::StartsWith;

Proof prove(std::string_view rule, unsigned seconds = 600) {
  RuleSet rules;
  rules.load("test.rules", "r: " + std::string(rule));
  Proof proof = prove_rules(rules.tables(), {seconds}).at(0);
  proof.name = {};
  return proof;
}

TEST(Prover, RefutesEachPlantedRuleWithValues) {
  RuleSet rules;
  rules.load("planted.rules", read_text(source_dir() / "tests/prove/planted.rules"));
  const std::vector<Proof> proofs = prove_rules(rules.tables(), {600});
  EXPECT_EQ(proofs.size(), 32U);
  for (const Proof& proof : proofs) {
    EXPECT_EQ(proof.verdict, Verdict::refuted) << proof.name << ": " << proof.detail;
    EXPECT_THAT(proof.detail, HasSubstr("the pattern gives")) << proof.name;
  }
}

TEST(Prover, FindsWhatSamplesMiss) {
  EXPECT_THAT(prove("ieq(iadd(a@32, 1), 0x12345678) => false").detail,
              StartsWith("a: i32 = 305419895 (0x12345677)\n"));
}

TEST(Prover, AcceptsTheNearMissesOfThePlantedRules) {
  for (const char* rule :
       {"fadd(a, 0.0) => a needs nsz", "bnot(flt(a, b)) => fleu(b, a)", "band(c, a) => select(c, a, false)",
        "umin(a, 9) => a if highest(a) < 9", "ishl(a@8, n) => a << (n & 7)"}) {
    EXPECT_EQ(prove(rule).verdict, Verdict::exact) << rule;
  }
}

TEST(Prover, LabelsWhatHoldsOverTheReals) {
  for (const char* rule :
       {"fsub(fadd(a, b), b) => a", "fmul(fexp(a), fexp(b)) => fexp(a + b)", "fpow(a, 3.0) => a * a * a",
        "fmul(fsin(a), fcos(a)) => 0.5 * fsin(a + a)",
        "mat_times_vec(mat_times_mat(m@32, n), v) => mat_times_vec(m, mat_times_vec(n, v))"}) {
    EXPECT_EQ(prove(std::string(rule) + " needs inexact, nnan, ninf, nsz").verdict, Verdict::over_the_reals)
        << rule;
  }
}

TEST(Prover, AsksForNoFreedomThatARuleDoesNotUse) {
  for (const char* rule :
       {"fadd(fadd(a, b), c) => a + (b + c) needs inexact", "fdiv(a, b) => a * (1.0 / b) needs recip",
        "fsub(a, a) => 0.0 needs inexact, nnan, ninf"}) {
    const Proof proof = prove(rule);
    EXPECT_EQ(proof.verdict, Verdict::over_the_reals) << rule << "\n" << proof.detail;
  }
}

TEST(Prover, ReportsARuleThatCannotApply) {
  for (const char* rule : {"iadd(a, #b) => a if b < 4 && b > 9", "udiv(a, 0) => 7", "dot(a, b) => a"}) {
    const Proof proof = prove(rule);
    EXPECT_EQ(proof.verdict, Verdict::unknown) << rule;
    EXPECT_THAT(proof.detail, StartsWith("it never applies"));
  }
}

// No solver finishes this one at 64 bits, whatever the machine.
TEST(Prover, CountsARuleThatItCannotFinishAsUnknown) {
  const Proof proof =
      prove("iadd(imul(iand(a, b), ior(a, b)), imul(iand(a, inot(b)), iand(inot(a), b))) => a * b", 1);
  EXPECT_EQ(proof.verdict, Verdict::unknown);
  EXPECT_THAT(proof.detail, StartsWith("the solver did not finish at a: i"));
}

TEST(Prover, DoesNotCallADeviceRoundingExact) {
  EXPECT_EQ(prove("fdiv(a@32, 1.0) => a").verdict, Verdict::unknown);
}

TEST(Prover, GivesNirOpsTheirOwnMeaning) {
  RuleSet rules;
  EXPECT_THAT(rules.load("nir.py", R"(rules = [
    (('ishl', 'a@8', ('iand', b, 15)), ('ishl', a, b)),
    (('fmax', 'a@16', ('fmax', a, b)), ('fmax', a, b)),
    (('bcsel', ('ieq', 'b@8', 0), 0, ('udiv', a, ('umax', b, 1))), ('udiv', a, b)),
    (('inot', ('inot', a)), a),
    (('udiv', a, '#b@32(is_power_of_two)'), ('ushr', a, ('find_lsb', b))),
    (('umod', 'a@8', a), 0),
    (('fneg', ('fneg', ('fsqrt', 'a@16'))), ('fsqrt', a)),
  ])"),
              testing::IsEmpty());
  for (const Proof& proof : prove_rules(rules.tables(), {600})) {
    EXPECT_EQ(proof.verdict, Verdict::exact) << proof.name << ": " << proof.detail;
  }
}

TEST(Prover, RefutesNirEntriesThatHoldOnlyWhereSpirvDefinesThem) {
  RuleSet rules;
  rules.load("nir.py", R"(rules = [
    (('ushr', 'a@32', 'b@32'), ('bcsel', ('uge', b, 32), 0, ('ushr', a, b))),
    (('udiv', a, a), 1),
    (('idiv', 'a@8', -1), ('ineg', a)),
    (('fneu', ('fsqrt', 'a@32'), ('fsqrt', a)),
     ('iand', ('fneu', ('fsqrt', a), ('fsqrt', a)), ('inot', ('flt', a, 0.0)))),
  ])");
  const std::vector<Proof> proofs = prove_rules(rules.tables(), {600});
  EXPECT_EQ(proofs.size(), 4U);
  for (const Proof& proof : proofs) EXPECT_EQ(proof.verdict, Verdict::refuted) << proof.name << proof.detail;
}

TEST(Prover, SaysOfANirEntryThatOnlySpirvFailsIt) {
  RuleSet rules;
  rules.load("nir.py", "rules = [(('bcsel', a, b, False), ('iand', a, b))]");
  const Proof proof = prove_rules(rules.tables(), {600}).at(0);
  EXPECT_EQ(proof.verdict, Verdict::exact);
  EXPECT_THAT(proof.detail, testing::HasSubstr("under NIR's meaning only"));
}

TEST(Prover, SaysOfANirEntryThatItAssumesAwayAComparedNan) {
  RuleSet rules;
  rules.load("nir.py",
             R"(rules = [(('~bcsel', ('fge', a, b), b, a), ('fmin', a, b)), (('~fadd', a, 0.0), a)])");
  const std::vector<Proof> proofs = prove_rules(rules.tables(), {600});
  EXPECT_THAT(proofs.at(0).detail, testing::HasSubstr("no compared value is NaN"));
  EXPECT_EQ(proofs.at(1).detail, "");
}

TEST(ProveCommand, FailsIfAFileGivesNothingToProve) {
  const ScratchDir scratch;
  write_text(scratch / "good.rules", "one: iadd(a, 0) => a\n");
  write_text(scratch / "empty.rules", "// one: iadd(a, 1) => a\n");
  write_text(scratch / "skipped.py", "rules = [(('no_such_op', a, b), a)]\n");
  for (const char* name : {"empty.rules", "skipped.py"}) {
    const Finished finished =
        run_program({binary_dir() / "satura", "prove", scratch / "good.rules", scratch / name});
    EXPECT_EQ(finished.status, 1);
    EXPECT_THAT(finished.err, HasSubstr(std::string(name) + ": nothing was proved"));
  }
}

TEST(ProveCommand, EndsWithTheCountsAndFailsUnlessAllHold) {
  const ScratchDir scratch;
  const std::string good = scratch / "good.rules", bad = scratch / "bad.py",
                    broken = scratch / "broken.rules";
  write_text(good, "one: iadd(a, 0) => a\ntwo: fsub(fadd(a, b), b) => a needs inexact, nnan, ninf, nsz\n");
  write_text(bad, "rules = [\n  (('iadd', a, 1), a),\n]\n");
  write_text(broken, "one: iadd(a) => a\n");
  const std::string satura = binary_dir() / "satura";

  Finished finished = run_program({satura, "prove", good});
  EXPECT_EQ(finished.status, 0);
  EXPECT_EQ(finished.out, "1 exact, 1 over the reals, 0 refuted, 0 unknown\n");

  finished = run_program({satura, "prove", good, bad});
  EXPECT_EQ(finished.status, 1);
  EXPECT_THAT(finished.out, StartsWith(bad + ":2: refuted\n  a: i8 = "));
  EXPECT_THAT(finished.out, EndsWith("\n1 exact, 1 over the reals, 1 refuted, 0 unknown\n"));

  finished = run_program({satura, "prove", broken});
  EXPECT_EQ(finished.status, 1);
  EXPECT_THAT(finished.err, StartsWith("error: " + broken + ":1:6: 'iadd' takes 2 operands\n"));
}

}  // namespace
}  // namespace satura::test
