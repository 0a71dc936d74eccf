#include "support.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include "io/cores.h"
#include "io/input_changes.h"
#include "io/temporary_name.h"

static unsigned quota_for(const char *membership) {
  write_text_file("membership", membership);
  return cores_in_quota("membership", ".");
}

static void version_2_quotas_bind_from_every_ancestor(void **state) {
  (void)state;
  mkdir("a", 0777);
  mkdir("a/b", 0777);
  write_text_file("a/b/cpu.max", "max 100000\n");
  assert_int_equal(quota_for("0::/a/b\n"), 0);
  write_text_file("a/cpu.max", "250000 100000\n");
  assert_int_equal(quota_for("0::/a/b\n"), 3);
  write_text_file("a/b/cpu.max", "1000 100000\n");
  assert_int_equal(quota_for("0::/a/b\n"), 1);
  assert_int_equal(quota_for("0::/\n"), 0);
}

static void version_1_quotas_are_found_at_the_mount(void **state) {
  (void)state;
  const char *membership = "3:cpuset:/\n2:cpu,cpuacct:/docker/1234\n0::/\n";
  mkdir("cpu,cpuacct", 0777);
  write_text_file("cpu,cpuacct/cpu.cfs_period_us", "100000\n");
  write_text_file("cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
  assert_int_equal(quota_for(membership), 0);
  write_text_file("cpu,cpuacct/cpu.cfs_quota_us", "400000\n");
  assert_int_equal(quota_for(membership), 4);
  assert_int_equal(quota_for("nonsense\n:\n"), 0);
}

static void files_of_any_kind_are_read(void **state) {
  const struct env *env = &((struct fixture *)*state)->env;
  write_text_file("empty", "");
  assert_non_null(mapped_file_open(env, "empty")->data);

  int ends[2];
  assert_int_equal(pipe(ends), 0);
  assert_int_equal(write(ends[1], "abc", 3), 3);
  close(ends[1]);
  const struct mapped_file *file =
      mapped_file_open(env, text_format(env->arena, "/dev/fd/%d", ends[0]));
  assert_int_equal(file->size, 3);
  assert_memory_equal(file->data, "abc", 3);

  assert_null(mapped_file_open(env, "."));
  assert_int_equal(errno, EISDIR);
}

static int status_of(pid_t child) {
  int status;
  assert_int_equal(waitpid(child, &status, 0), child);
  return status;
}

static int create_as(void *context, const char *path) {
  (void)context;
  return close(open(path, O_CREAT | O_EXCL, 0666)) == 0 ? 0 : errno;
}

// The child makes a temporary file in a directory of its own, which only its end may empty.
static pid_t fork_with_temporary_file(const struct env *env) {
  assert_int_equal(mkdir("out", 0777), 0);
  pid_t child = fork();
  char *path;
  if (!child && temporary_name_make(env->arena, "out/", create_as, NULL, &path) != 0)
    _exit(2);
  return child;
}

static void truncation_ends_with_a_message(void **state) {
  const struct env *env = &((struct fixture *)*state)->env;
  write_text_file("shrinking.o", "");
  assert_int_equal(truncate("shrinking.o", 1 << 20), 0);
  pid_t child = fork_with_temporary_file(env);
  if (!child) {
    dup2(creat("log", 0666), STDERR_FILENO);
    input_changes_catch_faults(env);
    const struct mapped_file *file = mapped_file_open(env, "shrinking.o");
    _exit(truncate("shrinking.o", 0) ? 2 : file->data[file->size - 1]);
  }
  assert_int_equal(status_of(child), W_EXITCODE(1, 0));
  const struct mapped_file *log = mapped_file_open(env, "log");
  assert_contains(str_to_text(env->arena, (struct str){(const char *)log->data, log->size}),
                  "error: shrinking.o: the file was truncated");
  assert_int_equal(rmdir("out"), 0);
}

static void a_signal_removes_the_temporary_file(void **state) {
  const int signals[] = {SIGTERM, SIGALRM, SIGUSR1, SIGVTALRM, SIGIO, SIGPWR, SIGRTMAX - 1};
  for (size_t i = 0; i < COUNT_OF(signals); i++) {
    pid_t child = fork_with_temporary_file(&((struct fixture *)*state)->env);
    if (!child) {
      raise(signals[i]);
      _exit(0);
    }
    assert_int_equal(status_of(child), W_EXITCODE(0, signals[i]));
    assert_int_equal(rmdir("out"), 0);
  }
}

static void a_file_is_loaded_once_under_any_name(void **state) {
  const struct env *env = &((struct fixture *)*state)->env;
  const uint8_t *data[100];
  for (int round = 0; round < 2; round++) {
    for (size_t i = 0; i < COUNT_OF(data); i++) {
      const char *name = text_format(env->arena, "%s%zu", round ? "./" : "", i);
      if (!round)
        write_text_file(name, name);
      const struct mapped_file *file = mapped_file_open(env, name);
      assert_string_equal(file->path, name);
      assert_memory_equal(file->data, text_base_name(name), file->size);
      assert_true(!round || file->data == data[i]);
      data[i] = file->data;
    }
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      FIXTURE_TEST(version_2_quotas_bind_from_every_ancestor),
      FIXTURE_TEST(version_1_quotas_are_found_at_the_mount),
      FIXTURE_TEST(files_of_any_kind_are_read),
      FIXTURE_TEST(truncation_ends_with_a_message),
      FIXTURE_TEST(a_file_is_loaded_once_under_any_name),
      FIXTURE_TEST(a_signal_removes_the_temporary_file),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
