"""A relative path in an argument starts at the template that receives it."""

import codemods

JOB = "parameters:\n- {name: more, type: stepList}\njobs:\n- job: a\n  steps: ${{ parameters.more }}\n"
CALL = "jobs:\n- template: lib/job.yml\n  parameters:\n    more:\n    - "


def test_inlining_takes_the_receivers_file_and_keeps_its_paths(check):
    files = {
        "azure-pipelines.yml": CALL + "template: «outer→inner».yml\n",
        "outer.yml": "steps:\n- script: not this one\n",
        "lib/job.yml": JOB,
        "lib/outer.yml": "steps:\n- template: inner.yml\n",
        "lib/inner.yml": "steps:\n- script: a\n",
    }
    check("azure.inline-template", {"template": "lib/outer.yml"}, files)


def test_inlining_the_receiver_moves_the_paths_that_it_was_given(tree):
    steps = "steps:\n- script: a\n"
    tree.write({"azure-pipelines.yml": CALL + "template: a.yml\n", "lib/job.yml": JOB, "lib/a.yml": steps})
    codemods.run("azure.inline-template", {"template": "job.yml"}, root=tree.root, write=True)
    assert "- template: lib/a.yml" in tree.files()["azure-pipelines.yml"]


def test_an_extracted_call_starts_at_the_root(tree):
    tree.write({"azure-pipelines.yml": CALL + "script: make\n", "lib/job.yml": JOB})
    arguments = {"first": "make", "last": "make", "name": "make"}
    codemods.run("azure.extract-template", arguments, root=tree.root, write=True)
    assert tree.files()["azure-pipelines.yml"] == CALL + "template: /templates/make.yml\n"
