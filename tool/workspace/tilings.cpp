#include "tool/workspace/tilings.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/chip.h"
#include "tool/compile/symbols.h"
#include "tool/workspace/census.h"

namespace infercheck {
namespace {

using compile::BuildFailure;

void blame_tiling(BuildFailure& failure) {
  if (failure.kind != Aspect::machine)
    failure.kind = failure.kind == Aspect::host_gap ? Aspect::not_tiled : Aspect::tiling_build;
}

}  // namespace

std::vector<std::string> Tilings::chips_of(const tree::Operator& op, const compile::Plugin* plugin) {
  std::vector<std::string> chips = plugin == nullptr
                                       ? std::vector<std::string>()
                                       : ask_for_chips(*plugin, op.name, workspace_.cache_dir());
  if (!chips.empty()) return chips;
  // With no OpDef to say, the sources' folders do.
  const auto is_for_950 = [&](const std::string& file) {
    return tree::architecture_named_by(workspace_.relative(file)) == 35;
  };
  if (!std::ranges::all_of(sources_of(op), is_for_950)) chips.emplace_back(kDefaultChip);
  if (std::ranges::any_of(sources_of(op), is_for_950)) chips.emplace_back("Ascend950");
  return chips;
}

std::variant<compile::Plugin, BuildFailure> Tilings::build(const tree::Operator& op,
                                                           compile::Flavour flavour) {
  if (!can_tile(op)) return BuildFailure{Aspect::not_tiled, "no source registers a tiling function for it"};
  auto built = builder_.build(op, flavour);
  auto* plugin = std::get_if<compile::Plugin>(&built);
  if (plugin == nullptr) {
    if (std::get<BuildFailure>(built).kind == Aspect::machine) return built;
    return BuildFailure{Aspect::not_tiled, "its inference does not build"};
  }

  // A benchmark's library does not load into the worker that would be asked.
  const auto checked =
      builder_.build(op, flavour == compile::Flavour::bench ? compile::Flavour::check : flavour);
  std::vector<std::string> chips = chips_of(op, std::get_if<compile::Plugin>(&checked));
  const std::vector<tree::TilingSources> groups = finder_.sources_by_chip(op, chips);
  for (const tree::TilingSources& group : groups)
    std::erase_if(chips, [&](const std::string& chip) { return std::ranges::contains(group.chips, chip); });
  const std::string left_out =
      fmt::format("the sizes or the tiling sources of {} are not known", fmt::join(chips, ", "));
  if (groups.empty()) return BuildFailure{Aspect::not_tiled, left_out};

  plugin->omissions.clear();
  plugin->remarks.clear();
  if (!chips.empty()) plugin->remarks.push_back("not tiled for every chip: " + left_out);
  builder_.add_tiling(groups, flavour, *plugin);
  std::ranges::for_each(plugin->omissions, blame_tiling);
  const auto machines = std::ranges::find(plugin->omissions, Aspect::machine, &BuildFailure::kind);
  if (machines != plugin->omissions.end()) return *machines;
  if (plugin->tiling.empty()) return plugin->omissions[0];
  return built;
}

std::variant<compile::TilingLibrary, BuildFailure> Tilings::build_for_test(const tree::Operator& op,
                                                                           int architecture) {
  const auto inference =
      tree::is_file(op.source) ? builder_.build(op, compile::Flavour::check) : BuildFailure();
  std::vector<std::string> chips = chips_of(op, std::get_if<compile::Plugin>(&inference));
  const std::string named = architecture == 35   ? "Ascend950"
                            : architecture == 92 ? "Ascend960DT"
                            : architecture == 20 ? "Ascend310P"
                            : architecture == 31 ? "KirinX90"
                            : architecture != 0  ? std::string(kDefaultChip)
                                                 : "";
  chips.push_back(named);
  const std::vector<tree::TilingSources> groups = finder_.sources_by_chip(op, chips);
  if (groups.empty()) return BuildFailure{Aspect::not_tiled, "no tiling source serves the test's chip"};
  auto group =
      std::ranges::find_if(groups, [&](const auto& it) { return std::ranges::contains(it.chips, named); });
  if (group == groups.end()) group = groups.begin();
  tree::TilingSources wanted = *group;
  std::ranges::stable_partition(wanted.chips, [&](const std::string& chip) { return chip == named; });
  // Where chips share the function, one file may test the classes of each.
  for (const tree::TilingSources& other : groups) {
    if (other.files[0] == wanted.files[0] && std::ranges::all_of(wanted.files, [&](const auto& it) {
          return std::ranges::contains(other.files, it);
        }))
      wanted.files = other.files;
  }
  compile::Plugin plugin;
  builder_.add_tiling({wanted}, compile::Flavour::check, plugin);
  if (!plugin.tiling.empty()) return plugin.tiling[0];
  blame_tiling(plugin.omissions[0]);
  return plugin.omissions[0];
}

bool looks_outside(const std::vector<protocol::TilingLibrary>& libraries) {
  return std::ranges::any_of(libraries, compile::looks_outside, &protocol::TilingLibrary::library);
}

std::vector<protocol::TilingLibrary> to_protocol(const std::vector<compile::TilingLibrary>& libraries) {
  std::vector<protocol::TilingLibrary> result;
  result.reserve(libraries.size());
  for (const compile::TilingLibrary& it : libraries) result.push_back({it.library, it.chips});
  return result;
}

}  // namespace infercheck
