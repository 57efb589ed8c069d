#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>

namespace infercheck::compile {

/// The text of files, by path.
using Texts = std::map<std::string, std::string>;

/// Whether the text has code that serves something other than inference, such as tiling.
bool has_other_business(std::string_view text);

/// Whether a source may call the tiling API, which is only declared, while its library loads.
bool tiles_on_load(std::string_view source);

/// Blanks what inference does not use in a source and its headers, and keeps every line in its place. It goes
/// by names, and so keeps more than it must. A helper keeps what `wanted` names; any other source, for which
/// that is empty, keeps its registrations and what other sources could call. Gives the files that changed.
Texts slice_for_inference(const std::string& source, const Texts& files, const std::set<std::string>& wanted);

}  // namespace infercheck::compile
