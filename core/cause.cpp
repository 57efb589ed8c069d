#include "core/cause.h"

#include "core/crash.h"

namespace infercheck {
namespace {

/// The words around a cause's subject.
struct Spelling {
  Aspect aspect;
  Law law;
  std::string_view before;
  std::string_view after;
};

/// The first that fits is read.
constexpr auto kSpellings = std::to_array<Spelling>({
    {Aspect::excess_rank, Law::well_formed, "", " has a rank above 25"},
    {Aspect::dim_unwritten, Law::well_formed, "", " has a dim that is never written"},
    {Aspect::unwritten, Law::well_formed, "", " is never written"},
    {Aspect::negative_dim, Law::well_formed, "", " has a negative dim"},
    {Aspect::overread, Law::in_bounds, "overread"},
    {Aspect::log_level, Law::deterministic, "log level"},
    {Aspect::earlier_calls, Law::deterministic, "earlier calls"},
    {Aspect::dtype_unset, Law::dtype, "", " is never set"},
    {Aspect::wrong_shape, Law::reference, "", " shape"},
    {Aspect::wrong_dtype, Law::reference, "", " dtype"},
    {Aspect::rejection, Law::reference, "rejects"},
    {Aspect::no_completion, Law::precise, "no valid completion"},
    {Aspect::failed_test, Law::expectation, "test "},
    {Aspect::dims_dropped, Law::well_formed, "", " loses the dims past rank 25"},
    {Aspect::product, Law::narrowing, "", " in a product"},
    {Aspect::leftover_outputs, Law::run_time, "leftover outputs"},
    {Aspect::stray_slot, Law::run_time, "slot past the inputs"},
    {Aspect::storage_shape, Law::run_time, "storage shape of "},
    {Aspect::unsized, Law::run_time, "", " has no largest size"},
    {Aspect::bounds, Law::range, "minima and maxima"},
    {Aspect::other_rank, Law::range, "", " has a range of another rank"},
    {Aspect::known_dim, Law::range, "", " has a known dim outside its range"},
    {Aspect::loose_range, Law::precise, "range of "},
    {Aspect::other_order, Law::declaration, "order of "},
    {Aspect::other_members, Law::declaration, "other "},
    {Aspect::other_spelling, Law::declaration, "spelling of "},
    {Aspect::never_given, Law::declaration, "unused dtypes of "},
    {Aspect::no_dtypes, Law::declaration, "no dtypes"},
    {Aspect::data_unset, Law::tiling_data, "data"},
    {Aspect::workspace_unset, Law::tiling_data, "workspace size"},
    {Aspect::no_workspace, Law::tiling_data, "no workspace"},
    {Aspect::other_outputs, Law::tiling_agrees, "shape of "},
    {Aspect::no_compile_info, Law::tiling_agrees, "null compile info"},
    {Aspect::scalars, Law::tiling_agrees, "scalars"},
    {Aspect::not_tiled, Law::checked, "not tiled"},
    {Aspect::tiling_build, Law::checked, "tiling does not build"},
    {Aspect::never_tiled, Law::checked, "tiling accepts nothing"},
    {Aspect::slow, Law::checked, "slow"},
    {Aspect::compile, Law::checked, "compile"},
    {Aspect::link, Law::checked, "link"},
    {Aspect::load, Law::checked, "load"},
    {Aspect::host_gap, Law::checked, "host-gap"},
    {Aspect::died_between_calls, Law::checked, "died between calls"},
    {Aspect::nothing_accepted, Law::checked, "nothing accepted"},
    {Aspect::unreached, Law::checked, "unreached "},
    {Aspect::machine, Law::checked, "machine"},
    {Aspect::test_not_run, Law::checked, "test not run: "},
    {Aspect::not_fuzzed, Law::checked, "not fuzzed"},
    {Aspect::not_compared, Law::checked, "not compared"},
});
static_assert(kSpellings.size() == static_cast<std::size_t>(Aspect::not_compared), "spell every Aspect");

/// By Culprit::Kind. The input's name follows.
constexpr std::array<std::string_view, 5> kCulprits{"", "a non-constant ", "an unknown dim in ",
                                                    "an unknown rank of ", "unknowns in several inputs"};

}  // namespace

bool may_be_same(const Cause& a, const Cause& b) {
  constexpr auto kSeveral = Culprit::Kind::several;
  if (a.law == Law::no_crash && b.law == a.law && crash::is_stray_access(a.subject) &&
      crash::is_stray_access(b.subject))
    return true;
  return a.law == b.law && (a == b || a.culprit.kind == kSeveral || b.culprit.kind == kSeveral);
}

std::string to_text(const Culprit& culprit) {
  return std::string(kCulprits[static_cast<std::size_t>(culprit.kind)]) + culprit.input;
}

std::string detail_of(const Cause& cause) {
  std::string text = cause.subject;
  for (const Spelling& spelling : kSpellings) {
    if (spelling.aspect == cause.aspect) text.insert(0, spelling.before).append(spelling.after);
  }
  if (cause.culprit.kind == Culprit::Kind::none) return text;
  return text + (text.empty() ? "" : ", ") + to_text(cause.culprit);
}

Cause parse_cause(Law law, std::string_view detail) {
  Cause cause{law};
  const std::size_t comma = detail.rfind(", ");
  const bool has_subject = comma != std::string_view::npos && comma > 0;
  const std::string_view last = has_subject ? detail.substr(comma + 2) : detail;
  for (std::size_t kind = 1; kind < kCulprits.size() && has_trait(law, kBlamesInput); ++kind) {
    if (!last.starts_with(kCulprits[kind])) continue;
    cause.culprit = {static_cast<Culprit::Kind>(kind), std::string(last.substr(kCulprits[kind].size()))};
    detail = detail.substr(0, has_subject ? comma : 0);
  }
  for (const auto& [aspect, its_law, before, after] : kSpellings) {
    if (its_law != law || !detail.starts_with(before) || !detail.ends_with(after)) continue;
    cause.aspect = aspect;
    detail = detail.substr(before.size(), detail.size() - before.size() - after.size());
    break;
  }
  cause.subject = detail;
  return cause;
}

}  // namespace infercheck
