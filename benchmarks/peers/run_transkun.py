"""run_transkun.py RECORDING OUT.mid: Transkun's own command, under a PyTorch that no longer exports its compiler."""

import torch

torch.jit.script = torch.jit._script.script

from transkun.transcribe import main  # noqa: E402

main()
