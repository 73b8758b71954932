"""Work in a child process, since the runtime may crash or hang. Forking spares each child TensorFlow's import."""

import multiprocessing
import signal

CPU_SECONDS, SECONDS = 20, 120  # after which one item counts as hung


def in_parallel(function, items, jobs):
    """Like `isolated`, in several processes. Each works ahead while the results of the others are read."""
    workers = [isolated(function, items[job::jobs]) for job in range(jobs)]
    return (next(workers[index % jobs]) for index in range(len(items)))


def isolated(function, items):
    """Yield `function(item)` for each item in turn, or a message if its process died."""
    context = multiprocessing.get_context("fork")
    done = 0
    while done < len(items):
        receiver, sender = context.Pipe(duplex=False)
        child = context.Process(target=_work, args=(function, items[done:], sender), daemon=True)
        child.start()
        sender.close()
        try:
            while done < len(items):
                result = receiver.recv()
                done += 1
                yield result
        except EOFError:
            child.join()
            done += 1
            yield f"died: {signal.Signals(-child.exitcode).name if child.exitcode < 0 else 'the fuzzer failed'}"
        finally:
            child.kill()
            child.join()
            receiver.close()


def _work(function, items, sender):
    for item in items:
        signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS)
        signal.alarm(SECONDS)
        sender.send(function(item))
