"""How the servers that `coolant` launches start their kernels."""

from pathlib import Path

from jupyter_server.services.kernels.kernelmanager import ServerKernelManager

# Run by its full path, and with names of its own, so that the learner's stay as they are.
RESTART_HELP = str(Path(__file__).with_name("restart_help.py"))
START_UP = f"__import__('runpy').run_path({RESTART_HELP!r}, run_name='restart_help');"


class KernelWithRestartHelp(ServerKernelManager):
    """Adds `restart_help.py` to a Python kernel. Kernels of other languages start as usual."""

    def format_kernel_cmd(self, extra_arguments: list[str] | None = None) -> list[str]:
        command = super().format_kernel_cmd(extra_arguments)
        if "ipykernel_launcher" in command:
            command.append(f"--IPKernelApp.code_to_run={START_UP}")
        return command
