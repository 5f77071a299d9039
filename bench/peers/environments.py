"""The peers' virtual environments, which are made when first needed."""

import subprocess
import sys
import venv

REQUIREMENTS = {
    "general": [
        *("boruta==0.4.3", "mdfs==1.5.2", "mrmr-selection==0.2.8", "numpy==2.4.6", "pandas"),
        *("pyagrum==3.3.1", "scikit-learn==1.9.1", "scipy==1.17.1"),
    ],
    "rules": ["imodels==3.0.4", "interpret-core==0.7.8", "pandas", "scikit-learn==1.9.1", "six"],
    "tsetlin": ["green-tsetlin==1.1.0", "numpy<2", "tmu==0.8.3"],  # TMU needs the old NumPy
}


def python_of(name, folder):
    home, wanted = folder.resolve() / name, "\n".join(REQUIREMENTS[name])
    python, installed = home / "bin/python", home / "installed.txt"
    if not installed.exists() or installed.read_text() != wanted:
        print(f"Installing {', '.join(REQUIREMENTS[name])} in {home}", file=sys.stderr)
        venv.create(home, symlinks=True, with_pip=True)
        pip = [python, "-m", "pip", "install", "--quiet", *REQUIREMENTS[name]]
        if subprocess.run(pip, stdout=sys.stderr).returncode:
            sys.exit(f"The peers in {home} could not be installed.")
        installed.write_text(wanted)
    return python
