import subprocess
import sys

SLOW = ("torch", "transformers", "gradio", "chromadb", "httpx", "huggingface_hub.hf_api", "PIL")


def test_a_command_that_needs_no_model_imports_no_slow_library():
    code = f"import sys, app; print([name for name in {SLOW} if name in sys.modules])"
    printed = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert printed.strip() == "[]"
