#include <gmock/gmock.h>

#include "rules/rule_set.h"
#include "support/error.h"
#include "tests/rules/rewritten.h"

namespace satura::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

std::string after(std::string_view entry, std::string_view parameters, std::string_view lines,
                  const std::vector<std::string>& options = {}) {
  const Rewritten result =
      rewritten("nir.py", format("a = 'a'\nrules = [{}]", entry), parameters, lines, options);
  EXPECT_THAT(result.warnings, IsEmpty());
  return result.text;
}

TEST(NirNotation, ReadsConstantsSizesAndPredicates) {
  constexpr std::string_view kEntry = "(('udiv', a, '#b@32(is_power_of_two)'), ('ushr', a, ('find_lsb', b)))";
  EXPECT_THAT(after(kEntry, "%a: i32", "%r = udiv %a, 8"), HasSubstr("ushr %a, 3"));
  EXPECT_THAT(after(kEntry, "%a: i32", "%r = udiv %a, 6"), HasSubstr("udiv %a, 6"));
  EXPECT_THAT(after(kEntry, "%a: i16", "%r = udiv %a, 8"), HasSubstr("udiv %a, 8"));
}

TEST(NirNotation, ATildeNeedsTheLicenceAndAnOptionMustBeOn) {
  constexpr std::string_view kEntry =
      "(('~fadd', a, 0.0), a, 'options->lower_x || options->lower_y && !options->z')";
  EXPECT_THAT(after(kEntry, "%a: f32", "%r = fadd %a, 0.0 [fast]", {"lower_x"}), HasSubstr("return %a"));
  EXPECT_THAT(after(kEntry, "%a: f32", "%r = fadd %a, 0.0 [fast]", {"lower_y"}), HasSubstr("return %a"));
  EXPECT_THAT(after(kEntry, "%a: f32", "%r = fadd %a, 0.0 [fast]", {"lower_y", "z"}), HasSubstr("fadd"));
  EXPECT_THAT(after(kEntry, "%a: f32", "%r = fadd %a, 0.0 [fast]"), HasSubstr("fadd"));
  EXPECT_THAT(after(kEntry, "%a: f32", "%r = fadd %a, 0.0 [precise]", {"lower_x"}), HasSubstr("fadd"));
}

TEST(NirNotation, AReplacementKeepsNirsMeaning) {
  EXPECT_THAT(after("(('imul', a, b), ('ishl', a, b))", "%a: i32, %b: i32", "%r = imul %a, %b"),
              HasSubstr("iand %b, 31"));
  EXPECT_THAT(after("(('fsub', a, b), ('fmin', a, b))", "%a: f32, %b: f32", "%r = fsub %a, %b"),
              HasSubstr("nmin %a, %b"));
  EXPECT_THAT(after("(('fabs', a), ('fsat', a))", "%a: f32", "%r = fabs %a"),
              HasSubstr("nclamp %a, 0.0, 1.0"));
  EXPECT_THAT(
      after("(('inot', ('ilt', a, b)), ('ige', a, b))", "%a: i32, %b: i32", "%c = slt %a, %b; %r = bnot %c"),
      HasSubstr("sle %b, %a"));
  EXPECT_THAT(after("(('isub', a, '#b'), ('udiv', a, b))", "%a: i32", "%r = isub %a, 0"),
              HasSubstr("return 0"));
}

TEST(NirNotation, LogicOpsTakeBooleansAndIntegers) {
  constexpr std::string_view kEntry = "(('inot', ('inot', a)), a)";
  EXPECT_THAT(after(kEntry, "%a: bool", "%n = bnot %a; %r = bnot %n"), HasSubstr("return %a"));
  EXPECT_THAT(after(kEntry, "%a: i16", "%n = inot %a; %r = inot %n"), HasSubstr("return %a"));
  EXPECT_THAT(after("(('iand', 'a@bool', ('ior', a, b)), a)", "%a: i32, %b: i32",
                    "%o = ior %a, %b; %r = iand %a, %o"),
              HasSubstr("iand"));
  EXPECT_THAT(after("(('fneu', ('b2f32', 'a@1'), 0.0), a)", "%a: bool",
                    "%f = select %a, 1.0, 0.0; %r = fneu %f, 0.0"),
              HasSubstr("return %a"));
}

TEST(NirNotation, ReportsWhatItSkipsByLineAndLoadsTheRest) {
  RuleSet rules;
  const std::vector<std::string> messages = rules.load("opt.py",
                                                       "\xef\xbb\xbf"
                                                       R"("""It's [(('no', a), b)] rule."""
import os; os.abort()  # (('nor', a), b)
zero = ('isub', a, a)
optimizations = [
   (zero, 0),
   (('fddx', a), a),
   (('iadd(no_signed_wrap)', a, b), a),
   (('iadd', a, 'b(is_lucky)'), a),
   (('iadd', a, 1 << 4), a),
   (('iadd', a, b), c),
   (('ineg', a), a, 'options->lower_int64 & nir_lower_ineg64'),
   (('fdot3', 'a', 0.0), 0.0),
]
for s, t in [((8, 1), 2)]:
    optimizations.append((('iadd', a, s), a))
    optimizations.extend([(('iabs', 'a@{}'.format(s)), a), (('iabs', ('iabs', a)), ('iabs', a))])
)");
  EXPECT_THAT(messages, ElementsAre("opt.py:6: entry skipped: SPIR-V has no op for 'fddx'",
                                    AllOf(StartsWith("opt.py:7: "), HasSubstr("no_signed_wrap")),
                                    "opt.py:8: entry skipped: unknown predicate 'is_lucky'",
                                    StartsWith("opt.py:9: entry skipped: only running"),
                                    "opt.py:10: entry skipped: the pattern does not bind 'c'",
                                    HasSubstr("is not a plain option"),
                                    StartsWith("opt.py:15: entry skipped: only running"),
                                    StartsWith("opt.py:16: entry skipped: only running")));
  std::vector<std::string_view> names;
  for (const Rule& rule : rules.tables().rules) names.push_back(rule.name);
  EXPECT_THAT(names, ElementsAre("opt.py:5", "opt.py:12", "opt.py:16"));
}

// For each line with an entry: `+` if it is loaded, and `-` if it is reported. E is an entry.
std::string fates(std::string text) {
  for (size_t at = 0; (at = text.find('E')) != std::string::npos;) text.replace(at, 1, "(('iadd', a, 0), a)");
  RuleSet rules;
  const std::vector<std::string> messages = rules.load("f.py", text);
  std::string found;
  for (int line = 1; line < 10; ++line) {
    if (std::ranges::count(rules.tables().rules, format("f.py:{}", line), &Rule::name) > 0)
      found += format("+{}", line);
    const auto is_about = [&](const std::string& m) { return m.starts_with(format("f.py:{}: ", line)); };
    if (std::ranges::any_of(messages, is_about)) found += format("-{}", line);
  }
  return found;
}

TEST(NirNotation, LoadsWhatPythonCertainlyAdds) {
  for (const auto& [text, expected] : std::initializer_list<std::pair<const char*, const char*>>{
           {"one = E\nr = [one]\nr.append(one)\nr.extend([one])\nr += [one]", "+2+3+4+5"},
           {"r = [E]\nr += (E,\nE)\nr.extend((E,))\nr = r + [E]", "+1+2+3+4+5"},
           {"early = [E]\nr = early + [E]\nlate: list = [E]\nr.extend(late)", "+1+2+3"},
           {"print(Pass('name', [E]).render())", "+1"},
           {"r = [E]\nif __name__ == '__main__':\n  print(Pass('name', r))\n  text = Pass('name', r)", "+1"},
           {"r = []\nfor s in [8, 16]:\n  r.append(E)\n  if s:\n    pass\n  r += [E]", "+3+6"},
           {"if x:\n  pass\nr = [E]; r += [E]\nsizes = [8, f(16)]\nsizes.append(g())\nn = 1\nn += m", "+3"},
           {"r = []\nfor one in [E]:\n  r.append(one)", "+3"},
           {"x, y = 'x', 0\nr = [(('iadd', x, (y)), x)]", "+2"}}) {
    EXPECT_EQ(fates(text), expected) << text;
  }
}

TEST(NirNotation, ReportsWhatOnlyRunningWouldTell) {
  for (const auto& [text, expected] : std::initializer_list<std::pair<const char*, const char*>>{
           {"r = [E]\nif x:\n  r += [E]\nelse: r.append(E)\ndef f():\n  return [E]", "+1-3-4-6"},
           {"r = [E]\nif x: pass; r += [E]\nr += [E] if x else []\nr += [E for s, t in x]", "+1-2-3-4"},
           {"r = [E,\nE if x else y,\nmake(8),\n*more,\n('iadd', a, 0)]", "+1-2-3-4-5"},
           {"r = [E]\nr.append(make())\nr.extend(make())\nr += more\nr.insert(0, E)", "+1-2-3-4-5"},
           {"r = make()\nr += [E]\nr += some([E])\nr.extend(some([E]))\nr += [E][1:]", "-1+2-3-4-5"},
           {"extra = [E]\nr = [E]\nif x:\n  r += extra", "-1+2-4"},
           {"r = [E]\nr = [E]", "-1+2"},
           {"r = [E]\nr.pop()\ns = [E]\ndel s[0]\nt = [E]\nt[:] = []\nu = [E]\nu = u[1:]", "-1-3-5-7"},
           {"r = []\nfor s in sizes:\n  r += [E]\nfor s in [8]:\n  if s: continue\n  r += [E]", "-3-6"},
           {"r = []\nfor one in some([1]):\n  r.append(one)", "-3"},
           {"n = 0\nn += 1\nb = c = 1\nr = [(('iadd', a, n), a),\n(('iadd', a, c), a)]", "-4-5"},
           {"r = [(('iadd', a, '0'), a),\n(('ige@32', a, a), True),\n(('#ineg', a), a)]", "-1-2-3"}}) {
    EXPECT_EQ(fates(text), expected) << text;
  }
}

TEST(NirNotation, NamesTheEntriesOfOneLineApart) {
  RuleSet rules;
  rules.load("opt.PY", "e = (('iadd', a, 0), a)\rr = [e, e, e]");
  std::vector<std::string_view> names;
  for (const Rule& rule : rules.tables().rules) names.push_back(rule.name);
  EXPECT_THAT(names, ElementsAre("opt.PY:2", "opt.PY:2.2", "opt.PY:2.3"));
}

TEST(NirNotation, ReportsEntriesThatCouldNeverFire) {
  for (const auto& [entry, cause] : std::initializer_list<std::pair<const char*, const char*>>{
           {"(('fdiv', 1.0, a), ('frcp', a))", "both sides are the same"},
           {"(('seq', a, b), ('b2f', ('feq', b, a)))", "both sides are the same"},
           {"(('ishl', 'a@32', ('iand', 31, b)), ('ishl', a, b))", "both sides are the same"},
           {"(('bcsel', True, a, b), a)", "is folded before"},
           {"(('ige', ('f2u', a), b), ('ige', ('f2i', a), b))", "trap"}}) {
    EXPECT_THAT(RuleSet().load("f.py", format("r = [{}]", entry)), ElementsAre(HasSubstr(cause)));
  }
  EXPECT_THAT(
      RuleSet().load("f.py", R"(r = [(('fdiv', 2.0, a), ('frcp', a)), (('isub', a, b), ('isub', b, a)),
                                             (('ishl', 'a@32', ('iand', 63, b)), ('ishl', a, b))])"),
      IsEmpty());
}

TEST(NirNotation, AQuestionOfProfitMakesAnExploration) {
  RuleSet rules;
  EXPECT_THAT(rules.load("f.py", R"(r = [(('ineg', ('isub(is_used_once)', a, b)), ('isub', b, a)),
                                         (('~fmul', 'a(is_not_fmul)', 2.0), ('fadd', a, a), 'options->x')])"),
              IsEmpty());
  ASSERT_EQ(rules.tables().rules.size(), 2U);
  for (const Rule& rule : rules.tables().rules) EXPECT_EQ(rule.kind, RuleKind::exploration);
}

TEST(NirNotation, SpellsOutOpsThatSpirvLacks) {
  constexpr std::string_view kNotEqual = "(('inot', ('fne', a, b)), ('feq', a, b))";
  EXPECT_THAT(after(kNotEqual, "%a: f32, %b: f32", "%c = fneu %a, %b; %r = bnot %c"),
              HasSubstr("feq %a, %b"));
  EXPECT_THAT(after(kNotEqual, "%a: f32, %b: f32", "%c = fne %a, %b; %r = bnot %c"), HasSubstr("bnot"));
  EXPECT_THAT(after("(('fneg', ('sge', a, b)), ('slt', a, b))", "%a: f32, %b: f32",
                    "%c = fle %b, %a; %s = select %c, 1.0, 0.0; %r = fneg %s"),
              HasSubstr("flt %a, %b"));
  EXPECT_THAT(after("(('extract_u8', ('inot', a), 2), ('ixor', ('extract_u8', a, 2), 255))", "%a: i32",
                    "%n = inot %a; %s = ushr %n, 16; %r = iand %s, 255"),
              HasSubstr("ushr %a, 16"));
  EXPECT_THAT(after("(('flt', ('fabs', a), 0), False)", "%a: f32", "%m = fabs %a; %r = flt %m, 0.0"),
              HasSubstr("return false"));
  EXPECT_THAT(after("(('iand', a, ~0), a)", "%a: i16", "%r = iand %a, -1"), HasSubstr("return %a"));
  constexpr std::string_view kLowHalf =
      "(('unpack_32_2x16_split_x', ('iand', a, 0xffff)), ('unpack_32_2x16_split_x', a))";
  EXPECT_THAT(after(kLowHalf, "%a: i32", "%m = iand %a, 65535; %r: i16 = u2u %m"), HasSubstr("u2u %a"));
  EXPECT_THAT(after(kLowHalf, "%a: i64", "%m = iand %a, 65535; %r: i16 = u2u %m"), HasSubstr("iand"));
}

TEST(NirNotation, AnOpTakesTheFirstLanesOfAWiderOperand) {
  EXPECT_THAT(after("(('fdot3', ('vec3', a, b, 0.0), c), ('fdot2', ('vec2', a, b), c))",
                    "%a: f32, %b: f32, %c: f32x3", "%v = swizzle %a, %b, 0.0; %r = dot %v, %c"),
              HasSubstr("%c.xy"));
}

TEST(NirNotation, ALoopOverLiteralsMakesAFamily) {
  RuleSet rules;
  EXPECT_THAT(rules.load("f.py", R"(r = []
for op in ['iadd', 'ior', 'fddx']:
  for zero in (0,):
    r += [((op, a, zero), a)]
  op = 'imul'
  r += [((op, a, 1), a)]
for op in ['ixor']:
  pass
r += [((op, a, 0), a)])"),
              ElementsAre("f.py:4: entry skipped in part: SPIR-V has no op for 'fddx'",
                          StartsWith("f.py:9: entry skipped: only running")));
  std::vector<Op> roots;
  for (const Rule& rule : rules.tables().rules) roots.push_back(rules.tables().terms_of(rule)[0].op);
  EXPECT_THAT(roots, ElementsAre(Op::iadd, Op::ior, Op::imul));
}

TEST(NirNotation, WarnsOnceWhenItAppliesWhatSpirvMayLeaveUndefined) {
  constexpr std::string_view kFile = "r = [(('bcsel', a, b, False), ('iand', a, b))]";
  EXPECT_THAT(
      rewritten("f.py", kFile, "%a: bool, %b: bool", "%x = select %a, %b, false; %r = select %x, %b, false")
          .warnings,
      ElementsAre(StartsWith("f.py:1: this entry was applied")));
  EXPECT_THAT(rewritten("f.py", kFile, "%a: bool, %b: bool", "%r = select %a, %b, true").warnings, IsEmpty());
}

TEST(NirNotation, ReadsAnyLineEnds) {
  RuleSet rules;
  EXPECT_THAT(
      rules.load("opt.py", "x = \\\r\n  'a'\r\nrules = [\r\n\t(('iadd', x, 0), x),  # Zero.\r\n]\r\n"),
      IsEmpty());
  EXPECT_EQ(rules.tables().rules[0].name, "opt.py:4");
}

TEST(NirNotation, ABlankLineIsNoName) {
  RuleSet rules;
  EXPECT_THAT(rules.load("opt.py", "\n\n= 'a'\nx =\n\nrules = [(('iadd', x, 0), x)]\n"),
              ElementsAre("opt.py:6: entry skipped: only running it would tell what 'x' is"));
}

TEST(NirNotation, RefusesWhatIsNotPythonAndWarnsOfNoRules) {
  EXPECT_THAT([] { RuleSet().load("opt.py", "rules = [\n  (('iadd', a, 0), a),\n"); },
              testing::ThrowsMessage<InvalidInput>(StartsWith("opt.py:1:9: this bracket is never closed")));
  EXPECT_THAT([] { RuleSet().load("opt.py", "rules = [(('iadd, a, 0), a)]\n"); },
              testing::ThrowsMessage<InvalidInput>(StartsWith("opt.py:1:12: this string is never closed")));
  EXPECT_THAT(RuleSet().load("opt.py", "x = 1\n"), ElementsAre("opt.py: no list in it holds a rule"));
}

}  // namespace
}  // namespace satura::test
