from tests.faults.harness import no_process_left

__all__ = ["no_process_left"]
