#pragma once

#include <string>
#include <vector>

namespace infercheck {

/// Lets a test commit, whatever the settings of whoever runs it.
inline std::vector<std::string> test_git_environment() {
  return {"GIT_CONFIG_GLOBAL=/dev/null",
          "GIT_CONFIG_NOSYSTEM=1",
          "GIT_AUTHOR_NAME=test",
          "GIT_COMMITTER_NAME=test",
          "GIT_AUTHOR_EMAIL=test@example.invalid",
          "GIT_COMMITTER_EMAIL=test@example.invalid"};
}

}  // namespace infercheck
