#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace infercheck::mutation {

/// A function, class or constant at namespace scope.
struct Declaration {
  std::string name;
  std::size_t begin = 0;
  std::size_t end = 0;
};

/// The source with blanks in place of comments, directives and the insides of literals.
std::string code_of(std::string_view source);

/// `code` is from code_of, and has the project's format: a declaration starts in the first column.
std::vector<Declaration> find_declarations(std::string_view code);

/// Whether `code` names the declaration `name`, itself or through other declarations of `headers`.
bool reaches(std::string_view code, std::string_view headers, const std::string& name);

}  // namespace infercheck::mutation
