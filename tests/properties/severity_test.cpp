#include "properties/verdict/severity.h"

#include <gmock/gmock.h>

#include <fstream>

#include "core/cxx/proto.h"
#include "core/text/parse.h"
#include "register/op_impl_registry.h"

namespace infercheck::properties {
namespace {

/// Its attribute `mode` chooses how it treats unknowns.
std::uint32_t infer_by_mode(gert::InferShapeContext* context) {
  const gert::Shape& x = *context->GetInputShape(0);
  gert::Shape& y = *context->GetOutputShape(0);
  const std::int64_t mode = *context->GetAttrs()->GetInt(0);
  const bool is_unknown = x.GetDimNum() > 0 && x.GetDim(0) < 0;
  if (mode == 4) return 0;
  y = !is_unknown                      ? x
      : mode == 2                      ? *context->GetInputShape(1)
      : mode == 3 && x.GetDim(0) == -2 ? gert::Shape{-1, -1, -1}
                                       : gert::Shape{99};
  return 0;
}

std::uint32_t infer_dtype(gert::InferDataTypeContext* context) {
  return context->SetOutputDataType(0, ge::DT_INT8);
}

void call_valid(Trial& trial) {
  trial.verdict = {.validity = reference::Validity::valid, .outputs = {{.shape = {2}}}};
}

void break_device_limit(Trial& trial) {
  call_valid(trial);
  trial.verdict.broken = 1;
}

struct Scene {
  Cause cause;
  std::string twin = "x=float16[2], w=float16[3]";
  Hiding hiding;
  /// Stands in for a model or a search.
  void (*prepare)(Trial&) = [](Trial&) {};
  std::string namesake;
  bool may_not_broadcast = false;
  /// Changes how the operator is declared.
  void (*declare)(host::RegisteredOperator&) = [](host::RegisteredOperator&) {};
  bool has_legacy_function = false;
  std::string suffix;
};

/// Its tiling accepts anything.
Scene tiled(const Cause& cause, const std::string& twin = Scene().twin,
            void (*prepare)(Trial&) = Scene().prepare) {
  const auto declare = [](host::RegisteredOperator& op) {
    op.functions.dtype = nullptr;
    host::add_tiling(op, "Ascend910B", {[](gert::TilingContext*) { return 0U; }});
  };
  return {
      .cause = cause, .twin = twin, .prepare = prepare, .declare = declare, .suffix = " with tiling=graph"};
}

/// A scene in which the rule holds, and the nearest in which it does not. No severity means dismissed.
struct RuleCase {
  std::string rule;
  Scene holds;
  std::optional<Severity> severity;
  Scene control;
  Severity control_severity = Severity::error;
};

void PrintTo(const RuleCase& rule_case, std::ostream* out) { *out << rule_case.rule; }

std::optional<Violation> assess_scene(const Scene& scene) {
  host::RegisteredOperator op{
      parse_proto(
          "REG_OP(Op).INPUT(x, TensorType({DT_FLOAT16})).INPUT(w, TensorType({DT_FLOAT16})).OUTPUT(y, "
          "TensorType({DT_FLOAT16}))"
          ".ATTR(mode, Int, 1).OP_END_FACTORY_REG(Op)"),
      {infer_by_mode, infer_dtype, [](gert::InferShapeRangeContext*) { return 0U; }}};
  scene.declare(op);
  const Signature& signature = op.signature;
  host::Subject subject(op);
  const Domain domain(signature, nullptr);
  const Target target{
      subject, domain, nullptr, scene.namesake, {}, scene.may_not_broadcast, scene.has_legacy_function};
  const Case twin = parse_case("Op(" + scene.twin + ")" + scene.suffix, signature).call;
  Trial trial(target);
  trial.open(twin, {.explain = true, .only = scene.cause.law});
  if (!scene.hiding.empty()) trial.run_variant(scene.hiding);
  scene.prepare(trial);
  Violation violation{scene.cause};
  return assess(trial, violation) ? std::optional(violation) : std::nullopt;
}

std::vector<RuleCase> rule_cases() {
  using enum Severity;
  const std::string usual = Scene().twin;
  const std::string huge = "x=float16[2097152,2097152], w=float16[3]";
  const Hiding dim{{0, 0, HiddenInput::Kind::dims, 1}};
  const Hiding rank{{0, 0, HiddenInput::Kind::rank}};
  using Op = host::RegisteredOperator;
  const Hiding ranged{{0, 0, HiddenInput::Kind::dims, 1, {{1, 8}}}};
  const std::string equal = "x=float16[2], w=float16[2]";
  const Cause bounds{Law::range, Aspect::bounds};
  const auto support_dims_only = [](Op& op) {
    op.signature.unknown_dims = Support::on;
    op.signature.unknown_rank = Support::off;
  };
  const Cause refusal{Law::accepts_unknown};
  const Cause unsound{Law::sound};
  const Cause unwritten{Law::well_formed, Aspect::unwritten};
  const Cause wrong{Law::reference, Aspect::wrong_shape};
  const auto crash = [](const char* kind) { return Cause{Law::no_crash, Aspect::none, kind}; };
  const auto change = [](const char* kind) { return Cause{Law::unchanged, Aspect::none, kind}; };
  const auto expect_answer = [](Trial& trial) { trial.options.evidence = Evidence::valid; };
  const auto on_every_case = [](Trial& trial) { trial.options.breaks_on_every_case = true; };
  const auto leave_open = [](Trial& trial) {
    call_valid(trial);
    trial.verdict.open_outputs = 1;
  };
  const auto give_huge = [](Trial& trial) {
    call_valid(trial);
    trial.verdict.outputs[0].shape = {std::int64_t{1} << 41};
  };
  const auto miscount = [](Trial& trial) {
    trial.scratch = *trial.twin;
    trial.scratch.outputs[0].count = 2;
    trial.twin = &trial.scratch;
  };
  const auto preset_dtype = [](Trial& trial) {
    trial.variant = *trial.twin;
    trial.variant.outputs[0].dtype = DType::int8;
    trial.twin = &trial.variant;
  };
  return {
      {"modelled-shape", {{Law::static_shape}, usual, {}, call_valid}, error, {{Law::static_shape}}, warning},
      {"gives-more", {change("newly accepted")}, note, {change("less precise")}},
      {"added-validation", {change("newly rejected")}, note, {change("newly rejected"), usual, dim}},
      {"added-validation",
       {change("newly rejected")},
       note,
       {change("newly rejected"), usual, {}, expect_answer}},
      {"added-validation",
       {change("newly rejected")},
       note,
       {change("newly rejected"), usual, {}, on_every_case}},
      {"beyond-32-bits",
       {change("changed shape"), "x=float16[4294967296], w=float16[3]"},
       warning,
       {change("changed shape")}},
      {"valid-twin", {refusal, usual, dim, call_valid}, error, {refusal, usual, dim}, warning},
      {"refusal-beyond-device-limit",
       {refusal, usual, dim, break_device_limit},
       {},
       {refusal, usual, dim},
       warning},
      {"sound-within-device-limits",
       {unsound, usual, dim, break_device_limit},
       note,
       {unsound, usual, dim, call_valid}},
      {"filled-from-another-input",
       {unsound, usual + ", mode=2", dim},
       {},
       {unsound, usual + ", mode=2", dim, expect_answer}},
      {"implausible-case",
       {unsound, "x=float16[2,0], w=float16[3]", dim},
       warning,
       {unsound, "x=float16[2,1], w=float16[3]", dim}},
      {"huge-case", {unsound, huge, dim}, warning, {unsound, "x=float16[2097152,2], w=float16[3]", dim}},
      {"huge-case", {crash("int32-overflow"), huge}, warning, {crash("null-dereference"), huge}},
      {"huge-answer", {wrong, usual, {}, give_huge}, warning, {wrong, usual, {}, call_valid}},
      {"huge-factor",
       {crash("signed-overflow"), "x=float16[2147483647], w=float16[3]"},
       warning,
       {crash("int32-overflow"), "x=float16[2147483647], w=float16[3]"}},
      {"large-case",
       {crash("hang"), "x=float16[65537], w=float16[3]"},
       warning,
       {crash("hang"), "x=float16[65536], w=float16[3]"}},
      {"impossible-call", {crash("abort"), usual, {}, miscount}, warning, {crash("abort")}},
      {"untrusted-static-case",
       {unwritten, usual + ", mode=4"},
       warning,
       {unwritten, usual + ", mode=4", {}, call_valid}},
      {"output-left-open",
       {unwritten, usual + ", mode=4", {}, expect_answer},
       warning,
       {unwritten, usual + ", mode=4", {}, call_valid}},
      {"output-left-open",
       {unwritten, usual + ", mode=4", {}, leave_open},
       warning,
       {unwritten, usual + ", mode=4", {}, call_valid}},
      {"assumed-rank",
       {unsound, usual + ", mode=3", rank},
       warning,
       {unsound, usual + ", mode=3", rank, call_valid}},
      {"dtype-unset",
       {.cause = {Law::dtype, Aspect::dtype_unset},
        .declare = [](Op& op) { op.signature.outputs[0].dtypes.insert(DType::float32); }},
       warning,
       {{Law::dtype, Aspect::dtype_unset}}},
      {"declared-support",
       {.cause = refusal, .hiding = dim, .declare = support_dims_only},
       error,
       {refusal, usual, dim},
       warning},
      {"declared-unsupported",
       {.cause = refusal, .hiding = rank, .declare = support_dims_only},
       {},
       {refusal, usual, rank},
       warning},
      {"ordinary-product", {{Law::narrowing, Aspect::product}}, error, {{Law::narrowing}}, warning},
      {"derived-range", {bounds, usual, ranged}, warning, {{Law::range}, usual, ranged}},
      {"range-of-another-rank",
       {{Law::range, Aspect::other_rank}, usual, ranged},
       warning,
       {{Law::range}, usual, ranged}},
      {"known-dim", {{Law::range, Aspect::known_dim}, usual, ranged}, note, {{Law::range}, usual, ranged}},
      {"unusual-bounds", {bounds, equal, ranged}, {}, {{Law::range}, equal, ranged}},
      {"unusual-range",
       {.cause = {Law::range},
        .twin = equal,
        .hiding = ranged,
        .declare = [](Op& op) { op.functions.range = nullptr; }},
       note,
       {{Law::range}, equal, ranged}},
      {"value-depend",
       {.cause = {Law::declared_data},
        .declare = [](Op& op) { op.signature.inputs[0].data_dependent = true; }},
       note,
       {{Law::declared_data}},
       warning},
      {"empty-list",
       {.cause = crash("abort"),
        .twin = "x=float16[2], w=()",
        .declare = [](Op& op) { op.signature.inputs[1].presence = Presence::dynamic; }},
       warning,
       {crash("abort")}},
      {"not-a-number",
       {crash("abort"), "x=float16[1]{nan}, w=float16[3]"},
       warning,
       {crash("abort"), "x=float16[1]{0.5}, w=float16[3]"}},
      {"legacy-function",
       {.cause = unsound, .hiding = dim, .has_legacy_function = true},
       warning,
       {.cause = crash("abort"), .has_legacy_function = true}},
      {"empty-outputs", tiled({Law::block_dim}, "x=float16[0], w=float16[3]"), warning,
       tiled({Law::block_dim}, "x=float16[2], w=float16[0]")},
      {"rank-above-8", tiled({Law::block_dim}, "x=float16[2], w=float16[2,2,2,2,2,2,2,2,2]"), warning,
       tiled({Law::block_dim}, "x=float16[2], w=float16[2,2,2,2,2,2,2,2]")},
      {"unrealistic-size", tiled({Law::block_dim}, "x=float16[32769,32768], w=float16[3]"), warning,
       tiled({Law::block_dim}, "x=float16[32768,32768], w=float16[3]")},
      {"odd-tiled-case",
       tiled({Law::block_dim}, usual, [](Trial& trial) { trial.answer.notes.read_past_rank = true; }),
       warning, tiled({Law::block_dim})},
      {"guessed-outputs",
       [&] {
         Scene scene = tiled({Law::block_dim});
         scene.declare = [](Op& op) {
           op.functions = {};
           host::add_tiling(op, "Ascend910B", {[](gert::TilingContext* it) {
                              return it->GetOutputShape(0) == nullptr ? 1U : 0U;
                            }});
         };
         return scene;
       }(),
       warning,
       tiled({Law::block_dim}, usual,
             [](Trial& trial) { trial.answer.tiling.notes.read_output_shape = true; })},
      {"library-error",
       tiled({Law::logged_error}, usual,
             [](Trial& trial) { trial.answer.tiling.notes.library_logged = true; }),
       warning, tiled({Law::logged_error})},
      {"no-workspace", tiled({Law::tiling_data, Aspect::no_workspace}), warning,
       tiled({Law::tiling_data, Aspect::workspace_unset})},
      {"scalars", tiled({Law::tiling_agrees, Aspect::scalars}), warning,
       tiled({Law::tiling_agrees, Aspect::no_compile_info})},
      {"changed-tiling", tiled(change("changed tiling")), note, tiled(change("newly crashing"))},
      {"dtype-beyond-device-limit",
       {{Law::reference, Aspect::wrong_dtype}, usual, {}, break_device_limit},
       warning,
       {{Law::reference, Aspect::wrong_dtype}, usual, {}, call_valid}},
      {"misordered",
       {{Law::declaration, Aspect::other_order}},
       error,
       {{Law::declaration, Aspect::other_members}},
       warning},
      {"same-places",
       {{Law::declaration, Aspect::other_spelling}},
       note,
       {{Law::declaration, Aspect::other_members}},
       warning},
      {"legacy-dtypes",
       {{Law::declaration, Aspect::no_dtypes}},
       note,
       {.cause = {Law::declaration, Aspect::no_dtypes}, .declare = [](Op& op) { op.is_custom = true; }},
       warning},
      {"dtype-chosen-elsewhere", {{Law::dtype}, usual, {}, preset_dtype}, warning, {{Law::dtype}}},
      {"every-case",
       {unwritten, usual + ", mode=4", {}, on_every_case},
       error,
       {{Law::narrowing}, usual, {}, on_every_case},
       warning},
      {"in-place-output",
       {{Law::well_formed, Aspect::unwritten, "x"}, usual + ", mode=4", {}, call_valid},
       warning,
       {{Law::well_formed, Aspect::unwritten, "y"}, usual + ", mode=4", {}, call_valid}},
      {"namesake",
       {wrong, usual, {}, call_valid, "math/op.cpp"},
       warning,
       {unsound, usual, dim, call_valid, "math/op.cpp"}},
      {"no-broadcasting",
       {wrong, usual, {}, call_valid, "", true},
       warning,
       {wrong, "x=float16[2], w=float16[2]", {}, call_valid, "", true}},
      {"unreadable-row",
       {{Law::expectation}, usual, {}, [](Trial& trial) { trial.twin = nullptr; }},
       note,
       {{Law::expectation}}},
  };
}

class SeverityRule : public testing::TestWithParam<RuleCase> {};

TEST_P(SeverityRule, ActsWhereItHoldsAndNotNearby) {
  const RuleCase& given = GetParam();
  const std::optional<Violation> changed = assess_scene(given.holds);
  EXPECT_EQ(changed ? std::optional(changed->severity) : std::nullopt, given.severity);
  if (changed) EXPECT_THAT(changed->why, testing::EndsWith(given.holds.namesake + " (" + given.rule + ")"));

  const std::optional<Violation> control = assess_scene(given.control);
  ASSERT_TRUE(control.has_value());
  EXPECT_EQ(control->severity, given.control_severity);
  EXPECT_EQ(control->why, "");
}

INSTANTIATE_TEST_SUITE_P(Each, SeverityRule, testing::ValuesIn(rule_cases()));

TEST(SeverityRules, EachHasATestAndEachLawAndRuleIsInTheManual) {
  std::ifstream file(INFERCHECK_SOURCE_DIR "/docs/laws.md");
  const std::string manual(std::istreambuf_iterator<char>(file), {});
  for (const Rule& rule : severity_rules()) {
    EXPECT_GT(std::ranges::count(rule_cases(), rule.name, &RuleCase::rule), 0) << rule.name;
    EXPECT_TRUE(manual.find("| `" + std::string(rule.name) + "` |") != std::string::npos) << rule.name;
  }
  for (const LawInfo& law : kLaws)
    EXPECT_TRUE(manual.find("`" + std::string(law.name) + "`") != std::string::npos) << law.name;
}

}  // namespace
}  // namespace infercheck::properties
