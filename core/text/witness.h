#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/finding.h"

namespace infercheck {

/// A finding as one line of a `.cases` file or a corpus: `CASE  # error  # law: LAW  # static: TWIN`. The
/// comments carry what the search knew, so that a replay comes to the same verdict.
struct Witness {
  std::string call;
  std::optional<Law> law;
  std::string twin;
  bool was_error = false;
  /// Of an error, written `# trusted error`.
  bool was_trusted = false;
};

Witness witness_of(const Finding& finding);

/// `gap` goes before each comment.
std::string to_line(const Witness& witness, std::string_view gap);
/// Takes any line of a case file. Comments that it does not know are left out.
Witness parse_witness(std::string_view line);

/// What every format shows under a finding's message, by label. Empty ones are left out.
std::vector<std::pair<const char*, std::string_view>> rows_of(const Finding& finding);

/// A headline and those rows, with no site.
std::string to_text(const Finding& finding);

}  // namespace infercheck
