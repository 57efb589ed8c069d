#include <fmt/format.h>

#include "core/text/print.h"
#include "properties/generate/fields.h"
#include "properties/generate/plausibility.h"
#include "properties/laws/checks.h"

// The laws about what a tiling function that succeeds tells the runtime.
namespace infercheck::properties {
namespace {

constexpr std::int64_t kTwoTo32 = std::int64_t{1} << 32;

/// Where the function did something last, for what it has left undone.
Site last_site(const TilingNotes& notes) {
  for (const Site site : {notes.key, notes.block_dim, notes.data, notes.workspace}) {
    if (site != kNoSite) return site;
  }
  return kNoSite;
}

/// The twin with each dim of this size changed.
const Outcome& probe_with_size(Trial& trial, std::int64_t from, std::int64_t to) {
  trial.scratch = *trial.twin;
  for_each_tensor(trial.scratch, [&](Tensor& tensor, std::size_t, std::size_t) {
    if (!tensor.constant) std::ranges::replace(tensor.shape, from, to);
  });
  return trial.probe(trial.scratch);
}

/// Then it has returned early, which is one fault and is reported as a block dim that is never set.
bool has_set_nothing(const Trial& trial) { return last_site(trial.answer.tiling.notes) == kNoSite; }

void report_lost_size(Trial& trial, const Case& c, Site site) {
  report(trial, {.law = Law::tiling_size, .site = site}, [&] {
    return Explanation{"a size wraps, or is cut to 32 bits, and tiling succeeds",
                       {"sizes that fit, or a rejection"},
                       c,
                       c == *trial.twin ? std::nullopt : std::optional(*trial.twin)};
  });
}

}  // namespace

void check_block_dim(Trial& trial) {
  constexpr std::uint32_t kMostBlocks = 65'535;
  const auto& [stage, outputs, launch, notes] = trial.answer.tiling;
  if (launch.block_dim >= 1 && launch.block_dim <= kMostBlocks) return;
  const bool is_set = notes.block_dim != kNoSite;
  const std::string_view kind = !is_set ? "never set" : launch.block_dim == 0 ? "0" : "too many";
  report(trial, {.law = Law::block_dim, .subject = kind, .site = is_set ? notes.block_dim : last_site(notes)},
         [&] {
           return Explanation{
               is_set ? fmt::format("tiling asks for {} blocks, which the runtime refuses", launch.block_dim)
                      : "tiling succeeds without setting a block dim",
               {"a block dim from 1 to 65535, or a rejection"}};
         });
}

void check_tiling_key(Trial& trial) {
  const auto& [stage, outputs, launch, notes] = trial.answer.tiling;
  const bool is_unlisted =
      !trial.tiling.kernel_keys.empty() && !std::ranges::contains(trial.tiling.kernel_keys, launch.key);
  if ((!notes.key_lacks_kernel && !is_unlisted) || has_set_nothing(trial)) return;
  report(trial, {.law = Law::tiling_key, .site = last_site(notes)}, [&] {
    return Explanation{launch.key == UINT64_MAX
                           ? "the tiling key is made from a value that ASCENDC_TPL_ARGS_DECL does not declare"
                           : fmt::format("no kernel has the tiling key {}: no {} allows it", launch.key,
                                         notes.key_lacks_kernel ? "ASCENDC_TPL_ARGS_SEL" : "TILING_KEY_IS"),
                       {"a key that has a kernel, or a rejection"}};
  });
}

void check_tiling_data(Trial& trial) {
  if (has_set_nothing(trial)) return;
  const auto& [stage, outputs, launch, notes] = trial.answer.tiling;
  const auto report_unset = [&](Aspect aspect, Site site, const char* message) {
    report(trial, {.law = Law::tiling_data, .aspect = aspect, .site = site},
           [&] { return Explanation{message, {"data and workspace sizes that are set, or a rejection"}}; });
  };
  if (launch.data.empty())
    report_unset(Aspect::data_unset, last_site(notes), "tiling succeeds with no tiling data");
  if (std::ranges::contains(launch.workspaces, Launch::kUnwritten))
    report_unset(Aspect::workspace_unset, notes.workspace,
                 "tiling asks for a workspace, and never sets its size");
  if (notes.workspace == kNoSite)
    report_unset(Aspect::no_workspace, last_site(notes), "tiling succeeds without calling GetWorkspaceSizes");
}

void check_tiling_size(Trial& trial) {
  // With smaller sizes, what is lost is a chip's own number or one that was negative.
  constexpr double kLeastMagnitude = 0x1p26;
  constexpr std::size_t kMostSizes = 4;
  if (trial.answer.tiling.notes.size_lost != kNoSite) {
    if (magnitude(*trial.twin) >= kLeastMagnitude)
      report_lost_size(trial, *trial.twin, trial.answer.tiling.notes.size_lost);
    return;
  }
  if (!trial.wants(Law::tiling_size) || trial.implausibility() >= kRare ||
      magnitude(*trial.twin) >= kLeastMagnitude)
    return;
  // A cast shows no sanitizer anything. But then 2^32 more gives the very answer that one more would change.
  std::vector<std::int64_t> sizes;
  for_each_tensor(*trial.twin, [&](const Tensor& tensor, std::size_t, std::size_t) {
    for (const std::int64_t dim : tensor.shape) {
      if (!tensor.constant && dim > 1 && sizes.size() < kMostSizes && !std::ranges::contains(sizes, dim))
        sizes.push_back(dim);
    }
  });
  for (const std::int64_t size : sizes) {
    const auto is_same = [&](const Outcome& other) {
      return other.accepted() && other.tiling.launch == trial.answer.tiling.launch;
    };
    if (const Outcome& doubled = probe_with_size(trial, size, 2 * size);
        !doubled.accepted() || is_same(doubled))
      continue;
    const Outcome& huge = probe_with_size(trial, size, size + kTwoTo32);
    if (!huge.accepted()) continue;
    const Site lost = huge.tiling.notes.size_lost;
    if (lost == kNoSite && !is_same(huge)) continue;
    return report_lost_size(trial, trial.scratch, lost != kNoSite ? lost : huge.tiling.notes.data);
  }
}

}  // namespace infercheck::properties
