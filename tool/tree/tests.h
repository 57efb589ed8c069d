#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tool/tree/tree.h"

// Finding a tree's GoogleTest files that call infer functions.
namespace infercheck::tree {

struct TestFile {
  std::string path;
  /// Those that it is about, which may be none of the tree's.
  std::vector<const Operator*> operators;
  /// The stems of the files that it includes.
  std::vector<std::string> includes;
  /// Where it finds AnyValue; empty if it does not say.
  std::string value_namespace;
};

/// Those under the searched paths and in the operators' folders, sorted. Throws Error if one cannot be read.
std::vector<TestFile> find_tests(const Tree& tree, const DiscoveryOptions& options);

/// Whether code without comments and literals has a `TEST`, a `TEST_F` or a `TEST_P`.
bool has_tests(std::string_view code);

/// The namespaces in which code names the test helpers' `AnyValue`, and then those of `Ops` that it uses.
std::vector<std::string> find_value_namespaces(std::string_view code);

/// The namespace in which a header defines AnyValue; empty if it has none. Throws Error.
std::string namespace_of_any_value(const std::string& header);

}  // namespace infercheck::tree
