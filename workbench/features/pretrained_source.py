"""Finding a pretrained network's weights, and saying so when the ``deep`` extra is absent."""

from importlib.util import find_spec
from pathlib import Path

from workbench.core.errors import WorkbenchError

HUB_NETWORK = "timm/resnet18.a1_in1k"
"""The only network that is downloaded, so that a model file cannot make the program fetch another."""


def missing_extra() -> str | None:
    """How to get the extra, or None if it is installed. It imports nothing."""
    if all(find_spec(module) for module in ("torch", "safetensors", "huggingface_hub")):
        return None
    return (
        "Transfer learning needs PyTorch, which is too large for the installers. With Python 3.11 or newer, "
        "run this in Motor Workbench's source folder, then start motor-workbench from there: "
        'pip install ".[deep]"'
    )


def _from_hub() -> Path:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    if isinstance(cached := try_to_load_from_cache(HUB_NETWORK, "model.safetensors"), str):
        return Path(cached)
    try:
        return Path(hf_hub_download(HUB_NETWORK, "model.safetensors"))
    except Exception as error:  # The hub's client raises its HTTP library's errors as well as its own.
        raise WorkbenchError(
            f"{HUB_NETWORK} could not be downloaded from the model hub ({type(error).__name__}). Check the "
            "connection, or set network to a folder that holds its model.safetensors."
        ) from error


def weights_file(network: str) -> Path:
    """The safetensors file of the hub's network, or the one in a folder. Pickled weights are never opened."""
    if advice := missing_extra():
        raise WorkbenchError(advice)
    if network == HUB_NETWORK:
        return _from_hub()
    folder = Path(network).expanduser()
    if folder.drive.startswith("\\\\"):
        raise WorkbenchError(f"{network}: copy the network's folder to this computer first.")
    if not folder.is_dir():
        raise WorkbenchError(f"{network}: there is no such folder. The network is {HUB_NETWORK} or a folder.")
    files = sorted(folder.glob("*.safetensors"))
    if len(files) != 1:
        raise WorkbenchError(
            f"{folder}: holds {len(files)} .safetensors files, and must hold one. "
            "Weights in .pt, .pth or .bin files are not read, because opening them can run code."
        )
    return files[0]
