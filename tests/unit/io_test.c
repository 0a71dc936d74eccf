#include "support.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include "io/cores.h"
#include "io/mapped_file.h"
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

static void truncation_ends_with_a_message(void **state) {
  const struct env *env = &((struct fixture *)*state)->env;
  write_text_file("temporary", "");
  write_text_file("shrinking.o", "");
  assert_int_equal(truncate("shrinking.o", 1 << 20), 0);
  pid_t child = fork();
  if (!child) {
    dup2(creat("log", 0666), STDERR_FILENO);
    mapped_file_catch_truncation();
    temporary_name_watch("temporary");
    const struct mapped_file *file = mapped_file_open(env, "shrinking.o");
    _exit(truncate("shrinking.o", 0) ? 2 : file->data[file->size - 1]);
  }
  assert_int_equal(status_of(child), W_EXITCODE(1, 0));
  const struct mapped_file *log = mapped_file_open(env, "log");
  assert_contains(str_to_text(env->arena, (struct str){(const char *)log->data, log->size}),
                  "error: shrinking.o: the file was truncated");
  assert_int_equal(access("temporary", F_OK), -1);
}

static void a_signal_removes_the_temporary_file(void **state) {
  (void)state;
  write_text_file("temporary", "");
  pid_t child = fork();
  if (!child) {
    temporary_name_watch("temporary");
    raise(SIGTERM);
    _exit(0);
  }
  assert_int_equal(status_of(child), W_EXITCODE(0, SIGTERM));
  assert_int_equal(access("temporary", F_OK), -1);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      FIXTURE_TEST(version_2_quotas_bind_from_every_ancestor),
      FIXTURE_TEST(version_1_quotas_are_found_at_the_mount),
      FIXTURE_TEST(files_of_any_kind_are_read),
      FIXTURE_TEST(truncation_ends_with_a_message),
      FIXTURE_TEST(a_signal_removes_the_temporary_file),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
