#include "tool/system/process.h"

#include <glib.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <array>
#include <atomic>
#include <csignal>
#include <memory>

#include "core/error.h"
#include "tool/system/descriptor.h"

namespace infercheck::system {
namespace {

constexpr std::size_t kLongestErrors = std::size_t{16} << 20;
constexpr int kPollMilliseconds = 50;

std::atomic<bool> stop_requested = false;

void on_signal(int number) {
  if (!stop_requested.exchange(true)) return;
  std::signal(number, SIG_DFL);
  std::raise(number);
}

struct ChildSetup {
  pid_t parent;
  rlim_t memory_bytes;
  bool fixed_addresses;
};

void set_up_child(void* data) {
  const auto& setup = *static_cast<ChildSetup*>(data);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != setup.parent) _exit(127);
  const rlimit no_core{0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
  const rlimit memory{setup.memory_bytes, setup.memory_bytes};
  if (setup.memory_bytes != 0) setrlimit(RLIMIT_DATA, &memory);
  if (setup.fixed_addresses) personality(ADDR_NO_RANDOMIZE);
}

std::unique_ptr<char*, void (*)(char**)> environment_of(const Command& command) {
  char** environment = g_get_environ();
  for (const std::string& setting : command.environment) {
    const std::size_t equals = setting.find('=');
    environment = g_environ_setenv(environment, setting.substr(0, equals).c_str(),
                                   setting.substr(equals + 1).c_str(), TRUE);
  }
  return {environment, g_strfreev};
}

/// A running program. Leaving its scope kills it, so an exception strands nothing.
class Child {
 public:
  explicit Child(const Command& command) {
    const std::string& program = command.arguments.at(0);
    // If whoever started us ignores this signal, every program would seem to succeed.
    std::signal(SIGCHLD, SIG_DFL);
    // Input from a file in memory can neither block us nor raise SIGPIPE.
    const Descriptor input(memfd_create("input", MFD_CLOEXEC));
    if (input.number() < 0 || !input.write_all(command.input) || lseek(input.number(), 0, SEEK_SET) != 0) {
      throw Error("cannot run " + program + ": " + g_strerror(errno));
    }
    std::vector<const char*> arguments(command.arguments.size() + 1);
    for (std::size_t i = 0; i < command.arguments.size(); ++i) arguments[i] = command.arguments[i].c_str();
    ChildSetup setup{getpid(), command.memory_bytes, command.fixed_addresses};
    GError* error = nullptr;
    if (!g_spawn_async_with_pipes_and_fds(
            command.directory.empty() ? nullptr : command.directory.c_str(), arguments.data(),
            environment_of(command).get(),
            GSpawnFlags(G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_CLOEXEC_PIPES),
            set_up_child, &setup, input.number(), -1, -1, nullptr, nullptr, 0, &pid_, nullptr, &pipes_[0].fd,
            &pipes_[1].fd, &error)) {
      const std::string cause = error->message;
      g_error_free(error);
      throw Error("cannot run " + program + ": " + cause);
    }
  }
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child() {
    for (const pollfd& pipe : pipes_) {
      if (pipe.fd >= 0) close(pipe.fd);
    }
    send(SIGKILL);
    if (!ended_) waitpid(pid_, nullptr, 0);
  }

  void send(int signal) const {
    if (!ended_) kill(pid_, signal);
  }

  /// Waits briefly for output. False once the program has ended and its output is read; a descendant that
  /// keeps a pipe open is not waited for.
  bool collect(std::string& output, std::string& errors) {
    const bool ended_before = ended_;
    const bool closed = pipes_[0].fd < 0 && pipes_[1].fd < 0;
    const int ready = poll(pipes_.data(), pipes_.size(), ended_ ? 0 : closed ? 1 : kPollMilliseconds);
    if (ready > 0) {
      drain(pipes_[0], output);
      drain(pipes_[1], errors);
    }
    ended_ = ended_ || waitpid(pid_, &status_, WNOHANG) != 0;
    return !ended_before || ready != 0;
  }

  int status() const { return WIFSIGNALED(status_) ? 128 + WTERMSIG(status_) : WEXITSTATUS(status_); }

 private:
  static void drain(pollfd& pipe, std::string& text) {
    if (pipe.revents == 0) return;
    std::array<char, 65536> buffer;
    const ssize_t count = read(pipe.fd, buffer.data(), buffer.size());
    if (count > 0) {
      text.append(buffer.data(), count);
    } else if (count == 0 || errno != EINTR) {
      close(pipe.fd);
      pipe.fd = -1;
    }
  }

  pid_t pid_ = 0;
  std::array<pollfd, 2> pipes_{{{-1, POLLIN, 0}, {-1, POLLIN, 0}}};
  bool ended_ = false;
  int status_ = 0;
};

/// The text before `searched` is known to hold no line end.
void deliver_lines(const Command& command, std::string& text, std::size_t searched) {
  std::size_t start = 0;
  for (std::size_t end = text.find('\n', searched); end != std::string::npos; end = text.find('\n', start)) {
    command.on_line(std::string_view(text).substr(start, end - start));
    start = end + 1;
  }
  text.erase(0, start);
}

}  // namespace

Completion run(const Command& command) {
  // A program started after the signal is part of winding down, and may finish.
  bool told_to_stop = interrupted();
  const gint64 start = g_get_monotonic_time();
  Child child(command);
  Completion completion;
  for (std::size_t searched = 0; child.collect(completion.output, completion.errors);
       searched = completion.output.size()) {
    if (command.on_line) deliver_lines(command, completion.output, searched);
    if (completion.errors.size() > kLongestErrors) completion.errors.resize(kLongestErrors);
    if (!told_to_stop && interrupted()) {
      told_to_stop = true;
      child.send(SIGTERM);
    }
    if (command.timeout_seconds > 0 && g_get_monotonic_time() - start > command.timeout_seconds * 1e6) {
      completion.timed_out = true;
      child.send(SIGKILL);
    }
  }
  if (command.on_line) completion.output.clear();
  completion.status = child.status();
  completion.timed_out = completion.timed_out && completion.status == 128 + SIGKILL;
  return completion;
}

std::vector<std::string> split_command(const std::string& line) {
  char** words = nullptr;
  int count = 0;
  if (g_shell_parse_argv(line.c_str(), &count, &words, nullptr) == 0)
    throw Error("a command has an open quote, or no word");
  std::vector<std::string> result(words, words + count);
  g_strfreev(words);
  return result;
}

void stop_gently_on_signal() {
  std::signal(SIGINT, on_signal);
  std::signal(SIGTERM, on_signal);
}

bool interrupted() { return stop_requested; }

}  // namespace infercheck::system
