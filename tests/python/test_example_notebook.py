"""Runs examples/galaxy.ipynb in a kernel, with no browser."""

import pytest
from viewing import ROOT, child_environment

for needed in ("nbclient", "ipykernel", "anywidget", "matplotlib"):
    pytest.importorskip(needed)

import nbclient  # noqa: E402
import nbformat  # noqa: E402


def test_it_runs_from_top_to_bottom(tmp_path):
    notebook = nbformat.read(ROOT / "examples/galaxy.ipynb", as_version=4)
    assert not any(cell.get("outputs") for cell in notebook.cells)
    notebook.cells.append(nbformat.v4.new_code_cell("assert 2500 < np.sum(cloud.marked >= 50_000) < 3000"))
    nbclient.NotebookClient(notebook, timeout=300, startup_timeout=300).execute(
        cwd=tmp_path, env=child_environment(tmp_path)
    )

    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    kinds = [kind for output in outputs for kind in output.get("data", [])]
    assert kinds.count("application/vnd.jupyter.widget-view+json") == 2
    assert kinds.count("image/png") >= 3
    assert [output.text for output in outputs if output.get("name") == "stderr"] == []
