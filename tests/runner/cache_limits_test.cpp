#include "tool/cache/limits.h"

#include <fcntl.h>
#include <gtest/gtest.h>
#include <sys/file.h>

#include "tool/system/descriptor.h"
#include "tool/system/files.h"

namespace infercheck::runner {
namespace {

class Trimming : public testing::Test {
 protected:
  ~Trimming() override { fs::remove_all(cache); }

  static fs::path aged(const fs::path& path, int days) {
    fs::last_write_time(path, fs::file_time_type::clock::now() - std::chrono::days(days));
    return path;
  }

  /// A file of 100 bytes.
  fs::path add(const fs::path& file, int days_unused) const {
    system::write_cache_file(cache / file, std::string(100, 'x'));
    return aged(cache / file, days_unused);
  }

  std::string pattern = fs::temp_directory_path() / "infercheck-cache-XXXXXX";
  const fs::path cache = mkdtemp(pattern.data());
  const std::string name = system::digest("");
};

TEST_F(Trimming, RemovesOnlyOurOwnEntriesThatAreLongUnused) {
  const fs::path revision = aged(add("revisions/" + name + "/op.cpp", 0).parent_path(), 31);
  const std::vector<fs::path> going{revision, add("build/products/ab/" + name + ".so", 31),
                                    add("build/records/ab/" + name, 31), add("results/ab/" + name, 31),
                                    add("runs/" + name, 31)};
  const std::vector<fs::path> staying{add("results/cd/" + name, 29), add("results/notes.txt", 99),
                                      add("findings/" + name + "/Add.findings", 99), add(name, 99),
                                      add("results/ef/" + name, 99)};
  system::mark_used(staying.back());
  cache::trim_cache(cache, {});
  for (const fs::path& path : going) EXPECT_FALSE(fs::exists(path)) << path;
  for (const fs::path& path : staying) EXPECT_TRUE(fs::exists(path)) << path;
  EXPECT_TRUE(fs::is_empty(cache / "revisions"));
}

TEST_F(Trimming, RemovesTheLeastRecentlyUsedToFitTheSize) {
  const fs::path oldest = add("results/aa/" + name, 3);
  const fs::path revision = aged(add("revisions/" + name + "/op.cpp", 9).parent_path(), 2);
  const fs::path newest = add("results/bb/" + name, 1);
  cache::trim_cache(cache, {.bytes = 250});
  EXPECT_FALSE(fs::exists(oldest));
  EXPECT_TRUE(fs::exists(revision) && fs::exists(newest));
}

TEST_F(Trimming, IsDoneWhenDueAndThenKeepsOthersFromIt) {
  const fs::path old = add("runs/" + name, 31);
  const system::Descriptor other(open(add("infercheck.lock", 2).c_str(), O_RDWR));
  cache::hold_cache(cache);
  EXPECT_FALSE(fs::exists(old));
  EXPECT_NE(flock(other.number(), LOCK_EX | LOCK_NB), 0);
  EXPECT_EQ(flock(other.number(), LOCK_SH | LOCK_NB), 0);
}

TEST_F(Trimming, WaitsWhileAnotherRunUsesTheCache) {
  const fs::path old = add("runs/" + name, 31);
  const system::Descriptor other(open(add("infercheck.lock", 2).c_str(), O_RDWR));
  ASSERT_EQ(flock(other.number(), LOCK_SH), 0);
  cache::hold_cache(cache);
  EXPECT_TRUE(fs::exists(old));
}

}  // namespace
}  // namespace infercheck::runner
