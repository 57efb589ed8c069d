#include "tool/compile/checkouts.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <regex>

#include "core/cxx/source.h"
#include "core/error.h"
#include "core/list.h"
#include "tool/system/files.h"
#include "tool/system/process.h"
#include "tool/tree/file_index.h"
#include "tool/tree/paths.h"

namespace infercheck::compile {
namespace {

constexpr const char* kAtvossSources = "src/op_common/atvoss";
constexpr const char* kDevkitSources = "impl/adv_api/tiling";
constexpr const char* kDevkitHeaders = "include/adv_api";

}  // namespace

void require_checkouts(const CheckoutPaths& paths) {
  for (const auto& [name, path, part] : {std::tuple("opbase", paths.opbase, kAtvossSources),
                                         std::tuple("asc-devkit", paths.asc_devkit, kDevkitSources)}) {
    if (!path.empty() && !fs::is_directory(path / part))
      throw Error(path.string() + " is no checkout of " + name + ": it has no folder " + part);
  }
}

/// The folder that has kernel_tiling/kernel_tiling.h, which the checkout's own script writes.
std::string Checkouts::generate_kernel_tiling() const {
  const fs::path output = cache_.scratch("kernel_tiling.h");
  const system::Completion done = system::run(
      {.arguments = {"python3", "-B",
                     paths_.asc_devkit / "impl/adv_api/cmake/scripts/gen_kernel_tiling_data_def.py",
                     paths_.asc_devkit / kDevkitHeaders, output}});
  if (done.status != 0)
    throw Error("asc-devkit's script, which needs python3, cannot write kernel_tiling.h: " + done.errors);
  const std::string text = system::read_bytes(output);
  const fs::path folder = cache_.product(system::digest(text) + ".include");
  system::write_cache_file(folder / "kernel_tiling/kernel_tiling.h", text);
  return folder;
}

const std::vector<std::string>& Checkouts::include_dirs() {
  std::call_once(dirs_made_, [&] {
    if (!paths_.opbase.empty()) {
      for (const char* folder : {"pkg_inc", "pkg_inc/op_common", "include/op_common"})
        include_dirs_.push_back(paths_.opbase / folder);
    }
    if (paths_.asc_devkit.empty()) return;
    for (const char* folder : {"include", "."})
      include_dirs_.push_back((paths_.asc_devkit / folder).lexically_normal());
    const std::string generated = generate_kernel_tiling();
    include_dirs_.insert(include_dirs_.end(), {generated, generated + "/kernel_tiling"});
  });
  return include_dirs_;
}

const std::vector<std::string>& Checkouts::remappings() {
  std::call_once(remapped_, [&] {
    if (paths_.opbase.empty()) return;
    // Clang cannot order `Is<T<U>>` after `Is<Known<U>>` if T has a pack. One that nothing fills can go.
    const std::regex unfilled_pack(R"(, *\w+\.\.\.(> *typename (\w+)>\s*struct \w+<\2<\w+>>))");
    std::error_code absent;
    for (const fs::path& file :
         fs::directory_iterator(paths_.opbase / "pkg_inc/op_common/atvoss/util", absent)) {
      const std::string text = tree::is_header(file.native()) ? system::read_bytes(file) : "";
      if (!mentions(text, "...> typename")) continue;
      const std::string portable = std::regex_replace(text, unfilled_pack, "$1");
      if (portable == text) continue;
      const fs::path copy = cache_.product(system::digest(portable) + ".h");
      system::write_cache_file(copy, portable);
      const std::string overlay =
          nlohmann::json{{"version", 0},
                         {"use-external-names", false},
                         {"roots", {{{"type", "file"}, {"name", file}, {"external-contents", copy}}}}}
              .dump();
      // Unlike -remap-file, this holds in a precompiled header too.
      append(remappings_, {"-ivfsoverlay", cache_.product(system::digest(overlay) + ".json")});
      system::write_cache_file(remappings_.back(), overlay);
    }
  });
  return remappings_;
}

bool Checkouts::is_large(std::string_view header) const {
  return holds(header) &&
         std::ranges::contains(std::array<std::string_view, 4>{"tiling_api.h", "elewise_tiling.h",
                                                               "broadcast_tiling.h", "reduce_tiling.h"},
                               tree::name_of(header));
}

std::string Checkouts::find_header(const std::string& spelling) {
  std::vector<fs::path> candidates;
  // A toolkit installs asc-devkit's headers under each of these names.
  for (const std::string_view prefix : {"tiling/", "lib/", "adv_api/"}) {
    if (!paths_.asc_devkit.empty() && spelling.starts_with(prefix))
      candidates.push_back(paths_.asc_devkit / kDevkitHeaders / spelling.substr(prefix.size()));
  }
  if (!paths_.asc_devkit.empty() && spelling == "tiling_api.h")
    candidates.push_back(paths_.asc_devkit / kDevkitHeaders / spelling);
  for (const fs::path folder : include_dirs()) candidates.push_back(folder / spelling);
  const auto found = std::ranges::find_if(candidates, [](const fs::path& it) { return tree::is_file(it); });
  return found == candidates.end() ? "" : found->lexically_normal();
}

const std::vector<std::string>& Checkouts::sources() {
  std::call_once(sources_listed_, [&] {
    for (const auto& [path, part] :
         {std::pair(paths_.opbase, kAtvossSources), std::pair(paths_.asc_devkit, kDevkitSources)}) {
      if (path.empty()) continue;
      for (const fs::path& file : fs::recursive_directory_iterator(path / part)) {
        if (tree::is_source(file.native())) sources_.push_back(file);
      }
    }
    std::ranges::sort(sources_);
  });
  return sources_;
}

bool Checkouts::holds(std::string_view file) const {
  return std::ranges::any_of(std::array{&paths_.opbase, &paths_.asc_devkit}, [&](const fs::path* path) {
    return !path->empty() && tree::is_within(file, path->native());
  });
}

std::string Checkouts::advise_on(std::string_view spelling) const {
  if (paths_.opbase.empty() && (mentions(spelling, "atvoss/") || spelling.starts_with("op_kernel/")))
    return "set `opbase` in infercheck.toml to a checkout of opbase";
  if (paths_.asc_devkit.empty() &&
      (mentions(spelling, "tiling_api.h") || mentions(spelling, "kernel_tiling") ||
       mentions(spelling, "matmul_tiling.h")))
    return "set `asc_devkit` in infercheck.toml to a checkout of asc-devkit";
  return {};
}

}  // namespace infercheck::compile
