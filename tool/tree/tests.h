#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tool/tree/tree.h"

// Finding a tree's GoogleTest files that call infer or tiling functions.
namespace infercheck::tree {

struct TestFile {
  std::string path;
  /// Those that it is about, which may be none of the tree's.
  std::vector<const Operator*> operators;
  /// The stems of the files that it includes.
  std::vector<std::string> includes;
  /// Where it finds AnyValue; empty if it does not say.
  std::string value_namespace;
  /// It calls tiling functions, and no infer function.
  bool tiles = false;
  /// For such a test: the architecture that its path or its text names, as architecture_named_by gives it.
  int architecture = 0;
};

/// Those under the searched paths and in the operators' folders, sorted. Throws Error if one cannot be read.
std::vector<TestFile> find_tests(const Tree& tree, const DiscoveryOptions& options, bool with_tiling);

/// The folder that holds the tests' own.
std::string_view folder_of_test(std::string_view test, std::string_view root);

/// Whether code without comments and literals has a `TEST`, a `TEST_F` or a `TEST_P`.
bool has_tests(std::string_view code);

/// The namespaces in which code names the test helpers' `AnyValue`, and then those of `Ops` that it uses.
std::vector<std::string> find_value_namespaces(std::string_view code);

/// The namespace in which a header defines AnyValue; empty if it has none. Throws Error.
std::string namespace_of_any_value(const std::string& header);

}  // namespace infercheck::tree
