#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace infercheck::mutation {

enum class Kind { relational, arithmetic, logical, constant, check, statement };
inline constexpr std::array<std::string_view, 6> kKindNames{
    "relational", "arithmetic", "logical", "constant", "dropped check", "dropped statement"};

/// One small edit of a source.
struct Mutant {
  Kind kind = Kind::constant;
  std::string file;
  std::string declaration;
  std::size_t offset = 0;
  std::size_t length = 0;
  std::string replacement;
  /// `FILE DECLARATION: code with «old→new» in place`. It is unique, and survives edits to other lines.
  std::string key;
};

/// Every mutant of a source in the project's format. Log messages and performance hints have none.
std::vector<Mutant> find_mutants(const std::string& file, std::string_view source);

std::string mutate(std::string source, const Mutant& mutant);

/// The order depends on the seed and the keys alone, so an edit to a source changes little of a sample.
void shuffle(std::vector<Mutant>& mutants, std::uint64_t seed);

}  // namespace infercheck::mutation
