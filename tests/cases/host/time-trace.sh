# --stats and --time-trace show what each phase cost.
compile start.s <<<$'.globl _start\n_start: ret'
link_raw main start.o --stats --time-trace >table
expect '^phase +wall ms +CPU ms +page faults +serial ms +longest tasks ms$' cat table
expect '^resolve( +[0-9.]+){5}$' cat table
expect '^total( +[0-9.]+){5}$' cat table
python3 - <<'END'
import json
events = json.load(open("main.time-trace"))["traceEvents"]
scan, *jobs = [event for event in events if event["name"] == "scan"]
assert scan["tid"] == 0 and scan["args"]["cpu_ms"] > 0 and scan["args"]["page_faults"] >= 0
assert jobs and all(scan["ts"] <= job["ts"] <= scan["ts"] + scan["dur"] + 1 for job in jobs)
END
fails "$LINKER" start.o -o main --time-trace=missing/trace
expect_message 'cannot write the time trace to missing/trace'
