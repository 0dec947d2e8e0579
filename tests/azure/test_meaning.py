"""Each edit that changes a run is found, and each that does not is `same`."""

import pytest

FLAG = "parameters:\n- {name: flag, type: boolean, default: false}\n"
TEXT = "parameters:\n- {name: text, default: a}\n"
LIST = "parameters:\n- {name: list, type: object, default: []}\n"
MANUAL = "${{ if eq(variables['Build.Reason'], 'Manual') }}"
STEP = "steps:\n- script: make\n"
SETS_V = "- script: echo '##vso[task.setvariable variable=v]y'\n"
JOBS = "jobs:\n- {job: a, steps: [script: a]}\n- {job: b, dependsOn: a, steps: [script: b]}\n"
STAGES = "stages:\n- stage: A\n  jobs: [job: j]\n- stage: B\n  jobs: [job: j]\n"
CALL = "trigger: [main]\nsteps:\n- template: t.yml\n"
CONTAINERS = "resources:\n  containers: [{{container: {}, image: x}}, {{container: {}, image: y}}]\n"
V = "variables: {v: x}\n"
READS_V = "steps: [script: echo $(v)]"
OUTSIDE = "extends:\n  template: base.yml@org\n  parameters:\n"


def calling(template, arguments="", head=""):
    return {"ci.yml": head + CALL + (f"  parameters:\n{arguments}" if arguments else ""), "t.yml": template}


def odd_template(name, written=None):
    """An edit that changes a run, in a template of this name."""
    call = TEXT + CALL.replace("t.yml", written or name)
    return {"ci.yml": call, "a": "steps: []", name: STEP}, "make", "exit", "exit"


DIFFERENT = {
    "an implied dependency that a condition names in some runs": (
        JOBS + f"- job: c\n  dependsOn: [a, b]\n  {MANUAL}:\n    condition: failed('a')",
        "[a, b]",
        "b",
        "no direct dependency",
    ),
    "an implied dependency whose output some runs read": (
        JOBS
        + f"- job: c\n  dependsOn: [a, b]\n  variables:\n    {MANUAL}:\n"
        + "      v: $[ dependencies.a.outputs['s.v'] ]",
        "[a, b]",
        "b",
        "the variable v",
    ),
    "a template with another suffix": odd_template("t.tmpl"),
    "a template with no suffix": odd_template("ci/steps"),
    "a template with a suffix in upper case": odd_template("t.YML"),
    "a template with another suffix that free text may name": odd_template("t.txt", "${{ parameters.text }}"),
    "an argument that a template with another suffix passes": (
        {
            "ci.yml": CALL.replace("t.yml", "t.inc"),
            "t.inc": "steps:\n- {template: u.inc, parameters: {p: one}}",
            "u.inc": "steps:\n- {template: v.yml, parameters: {one: '${{ parameters.p }}'}}",
            "v.yml": "parameters: {one: a}\nsteps:\n- script: ${{ parameters.one }}",
        },
        "{one: a}",
        "[{name: one, values: [a]}]",
        "no longer compiles",
    ),
    "the id that names an artifact": (
        "jobs: [{job: a, displayName: x, steps: [publish: out]}]",
        "job: a",
        "job: b",
        "unnamed artifact",
    ),
    "a macro as the repository to check out": (
        V + "steps: [checkout: x]",
        "checkout: x",
        "checkout: $(v)",
        "$(v)",
    ),
    "a step's default on a job": (JOBS, "job: a,", "job: a, enabled: true,", "enabled"),
    "a step's empty key on a job": (JOBS, "job: a,", "job: a, env: {},", "env"),
    "a default condition on a call": (
        "steps: [{template: t.yml@org}]",
        "@org",
        "@org, condition: succeeded()",
        "condition",
    ),
    "the order of legs that take turns": (
        "strategy: {maxParallel: 1, matrix: {a: {}, b: {}}}\n" + STEP,
        "a: {}, b: {}",
        "b: {}, a: {}",
        "order in which its legs start",
    ),
    "the order of run-time variables": (
        "variables: {a: '$[ 1 ]', b: '$[ variables.a ]'}\n" + STEP,
        "a: '$[ 1 ]', b: '$[ variables.a ]'",
        "b: '$[ variables.a ]', a: '$[ 1 ]'",
        "before a is set",
    ),
    "an implied dependency that a condition names": (
        JOBS + "- {job: c, dependsOn: [a, b], condition: failed('a')}",
        "[a, b]",
        "b",
        "no direct dependency",
    ),
    "a space in a condition's text, beside an unknown": (
        TEXT + STEP + "  condition: eq('${{ variables['Build.Reason'] }},x', variables.v)",
        ",x",
        ", x",
        "condition",
    ),
    "an unknown name, with a dot and in brackets": (
        TEXT + STEP + "  condition: variables.${{ parameters.text }}",
        ".${{ parameters.text }}",
        "['${{ parameters.text }}']",
        "condition",
    ),
    "a step comes": (STEP, "make\n", "make\n- script: test\n", "the step 'test' now runs here"),
    "a step goes": (STEP + "- script: test\n", "- script: test\n", "", "the step 'test' no longer runs here"),
    "a step leaves a matrix": (
        "strategy: {matrix: {a: {}, b: {}}}\n" + STEP + "- script: test\n",
        "- script: test\n",
        "",
        "on any leg",
    ),
    "steps swap": ("steps: [script: a, script: b]", "a, script: b", "b, script: a", "at another point"),
    "a variable's value": (
        "variables: {v: one}\n" + STEP,
        "one",
        "two",
        "the variable v has two in place of one",
    ),
    "a variable comes": (STEP, "steps", "variables: {v: x}\nsteps", "v is now set"),
    "readonly": ("variables:\n- {name: v, value: x}\n" + STEP, "x}", "x, readonly: true}", "readonly"),
    "a group comes": ("variables: [group: g]\n" + STEP, "g]", "g, group: h]", "variable groups"),
    "a group may now win": (
        "variables: [group: g, {name: v, value: x}]\n" + STEP,
        "group: g, {name: v, value: x}",
        "{name: v, value: x}, group: g",
        "unless",
    ),
    "a macro that a group may set": (
        "variables: [{name: v, value: x}, group: g]\nsteps: [script: echo $(v)]",
        "$(v)",
        "x",
        "script",
    ),
    "a macro that a step sets": (
        "variables: {v: x}\nsteps:\n- script: a $(v)\n" + SETS_V + "- bash: a $(v)",
        "bash: a $(v)",
        "bash: a x",
        "script",
    ),
    "a macro where none is replaced": (
        "variables: {v: A@1}\nsteps: [task: A@1]",
        "task: A@1",
        "task: $(v)",
        "task has $(v)",
    ),
    "an empty variable in env": (STEP, "make\n", "make\n  env: {CC: ''}\n", "env.CC is now empty"),
    "true and True in an input": ("steps: [{task: X@1, inputs: {clean: true}}]", "true", "True", "clean"),
    "true and True as a shown name": (STEP + "  displayName: true", "true", "True", "displayName"),
    "the order of filters with a negation": (
        "trigger: [a*, '!ab']\n" + STEP,
        "a*, '!ab'",
        "'!ab', a*",
        "include",
    ),
    "an input that moves out of inputs": (
        "steps: [{task: X@1, inputs: {a: b, c: d}}]",
        ", c: d}",
        "}, c: d",
        "c outside inputs",
    ),
    "a key of a download that moves into inputs": (
        "steps: [{download: current, artifact: a}]",
        "artifact: a",
        "inputs: {artifact: a}",
        "inputs.artifact",
    ),
    "an input that the shortcut does not take": (
        "steps: [{task: Bash@3, inputs: {targetType: inline, script: a, bashEnvValue: b}}]",
        "task: Bash@3, inputs: {targetType: inline, script: a, bashEnvValue: b}",
        "bash: a, bashEnvValue: b",
        "step",
    ),
    "the id of a deployment": ("jobs: [{deployment: a, displayName: x}]", ": a", ": b", "as a deployment"),
    "an environment with a resource, as a name": (
        "jobs: [{deployment: a, environment: e.r}]",
        "e.r",
        "{name: e.r}",
        "environment",
    ),
    "a run-time expression as an environment": (
        V + "jobs: [{deployment: a, environment: {name: x}}]",
        "name: x",
        "name: '$[ variables.v ]'",
        "environment",
    ),
    "a variable whose name is not its first key": (
        "variables: [{name: v, value: x}]\n" + STEP,
        "name: v, value: x",
        "value: x, name: v",
        "first key",
    ),
    "true and True in env": (STEP + "  env: {X: true}", "true", "True", "env.X"),
    "a stage's setting": (STAGES, "B\n", "B\n  lockBehavior: sequential\n", "the stage's lockBehavior"),
    "a stage's id": (
        STAGES.replace("A\n", "A\n  displayName: S\n"),
        "stage: A",
        "stage: C",
        "the stage's id",
    ),
    "a variable that only the run's name reads": (
        "name: $(v)\nvariables: {v: one}\njobs: [{job: a, variables: {v: x}}]",
        "one",
        "two",
        "the pipeline's name",
    ),
    "a dependency comes": (
        JOBS.replace("dependsOn: a, ", ""),
        "job: b,",
        "job: b, dependsOn: a,",
        "more jobs",
    ),
    "a dependency under an open branch": (
        "jobs:\n- job: a\n- job: b\n  dependsOn:\n  - a\n",
        "  - a",
        f"  - {MANUAL}:\n    - a",
        "dependsOn",
    ),
    "an output of a job that is no direct dependency": (
        JOBS + "- job: c\n  dependsOn: [a, b]\n  variables:\n    v: $[ dependencies.a.outputs['s.v'] ]\n",
        "[a, b]",
        "[b]",
        "indirect",
    ),
    "a condition keeps an old id": (
        "jobs:\n- {job: a, displayName: A}\n- {job: b, dependsOn: a, condition: succeeded('a')}",
        ": a,",
        ": c,",
        "condition",
    ),
    "a job's id in the environment": (
        "jobs: [{job: a, displayName: A, steps: [script: echo $SYSTEM_PHASENAME]}]",
        "job: a",
        "job: b",
        "System.PhaseName",
    ),
    "a job becomes a deployment": ("jobs: [job: a]", "job:", "deployment:", "kind"),
    "a deployment's step": (
        "jobs:\n- deployment: d\n  strategy: {runOnce: {deploy: {steps: [script: a]}}}",
        "script: a",
        "script: b",
        "script",
    ),
    "a deployment's hook": (
        "jobs:\n- deployment: d\n  strategy: {runOnce: {deploy: {steps: [script: a]}}}",
        "{deploy",
        "{preDeploy",
        "preDeploy",
    ),
    "steps in a job's context": (
        "jobs: [{job: a, templateContext: {deploy: {steps: [script: one]}}}]",
        "one",
        "two",
        "templateContext",
    ),
    "a group leaves the stage": (
        "stages: [{stage: A, variables: [group: g], jobs: [{job: j}]}]",
        "variables: [group: g], jobs: [{job: j}]",
        "jobs: [{job: j, variables: [group: g]}]",
        "variable groups",
    ),
    "an old id in a condition under an open branch": (
        "jobs:\n- {job: a, displayName: A}\n- job: b\n  dependsOn: a\n"
        f"  {MANUAL}:\n    condition: failed('a')",
        ": a",
        ": c",
        "the id a",
    ),
    "an old id in a condition that cannot be parsed": (
        "jobs:\n- {job: a, displayName: A}\n- job: b\n  dependsOn: a\n"
        "  condition: or(${{ variables['Build.Reason'] }} failed('a'))",
        ": a",
        ": c",
        "reads that id",
    ),
    "a trigger": ("trigger: [main]\n" + STEP, "main", "dev", "trigger"),
    "a resource": (
        "resources: {repositories: [{repository: r, ref: one}]}\n" + STEP,
        "one",
        "two",
        "resources",
    ),
    "the first of two equal branches": (
        f"pool:\n  {MANUAL}:\n    name: one\n  {MANUAL}:\n    demands: d\n" + STEP,
        "one",
        "two",
        "pool",
    ),
    "a key that only else sets": (
        f"steps:\n- script: a\n  {MANUAL}:\n    name: n\n  ${{{{ else }}}}:\n    enabled: false\n",
        "${{ else }}:\n    enabled",
        "enabled",
        "enabled",
    ),
    "a default": (TEXT + STEP, "default: a", "default: b", "the default of the parameter text"),
    "a choice goes": ("parameters: [{name: p, default: a, values: [a, b]}]\n" + STEP, "a, b", "a", "values"),
    "a parameter goes": (FLAG + STEP, FLAG, "", "the parameter flag is gone"),
    "a parameter with no default comes": (STEP, "steps", "parameters: [name: p]\nsteps", "needs a value"),
    "one loop becomes two": (
        LIST + "steps:\n- ${{ each x in parameters.list }}:\n  - script: a\n  - script: b\n",
        "  - script: b",
        "- ${{ each x in parameters.list }}:\n  - script: b",
        "compile-time condition",
    ),
    "an argument that is read under a flag": (
        calling(
            FLAG + "- name: text\nsteps:\n- ${{ if parameters.flag }}:\n  - script: ${{ parameters.text }}",
            "    flag: ${{ parameters.flag }}\n    text: one\n",
            FLAG,
        ),
        "one",
        "two",
        "flag is true",
    ),
    "a boolean that becomes text": (
        calling(
            FLAG + "steps:\n- ${{ if parameters.flag }}:\n  - script: a",
            "    flag: ${{ parameters.go }}\n",
            "parameters: [{name: go, type: boolean, default: true}]\n",
        ),
        "flag, type: boolean",
        "flag, type: string",
        "go is false",
    ),
    "a default behind an argument that is not always passed": (
        calling(TEXT + "steps:\n- script: ${{ parameters.text }}", f"    {MANUAL}:\n      text: x\n"),
        "default: a",
        "default: b",
        "script",
    ),
    "a template in an argument that is not always passed": (
        calling(LIST + "steps: ${{ parameters.list }}", f"    {MANUAL}:\n      list: [template: u.yml]\n")
        | {"u.yml": STEP},
        "make",
        "exit",
        "script",
    ),
    "a caller's variable that the job overrides": (
        {
            "ci.yml": "variables: {v: one}\njobs: [template: t.yml]",
            "t.yml": "jobs:\n- job: a\n  displayName: ${{ variables.v }}\n  variables: {v: x}",
        },
        "one",
        "two",
        "shown name",
    ),
    "a template that a choice names": (
        {
            "ci.yml": "parameters: [{name: os, values: [a, b]}]\n"
            "steps:\n- template: ${{ parameters.os }}.yml",
            "a.yml": "steps: []",
            "b.yml": STEP,
        },
        "make",
        "exit",
        "os is b",
    ),
    "a callee refuses a choice": (
        calling(
            "parameters: [{name: p, values: [a, b, c]}]\n" + STEP,
            "    p: ${{ parameters.p }}\n",
            "parameters: [{name: p, values: [a, b]}]\n",
        ),
        "a, b, c",
        "a, c",
        "p is b",
    ),
    "a key is set twice under a flag": (
        calling(TEXT + STEP, "    text: x\n", FLAG),
        "    text: x\n",
        "    text: x\n    ${{ if parameters.flag }}:\n      text: x\n",
        "defined twice",
    ),
    "a long table": (
        "parameters:\n- name: t\n  type: object\n  default: {}\n" + STEP,
        "{}",
        f"{{a: {'x' * 300}}}",
        "default",
    ),
    "an argument that a lone template does not declare": (
        "steps:\n- script: a ${{ parameters.one }}",
        "one",
        "two",
        "script",
    ),
    "a variable that a lone template's caller sets": (
        "steps:\n- script: a ${{ variables.one }}",
        "one",
        "two",
        "script",
    ),
    "a type in what is out of reach": (OUTSIDE + "    version: 3.10", "3.10", "'3.10'", "version"),
    "an order in what is out of reach": (
        OUTSIDE + "    map: {a: 1, b: 2}",
        "a: 1, b: 2",
        "b: 2, a: 1",
        "order",
    ),
    "a macro for what is out of reach": (
        "variables: {v: x}\nsteps:\n- {template: t.yml@org, parameters: {p: $(v)}}",
        "$(v)",
        "x",
        "parameters.p",
    ),
    "our template in what is out of reach": (
        {"ci.yml": OUTSIDE + "    before: [template: t.yml@self]", "t.yml": STEP},
        "make",
        "exit",
        "extends",
    ),
    "an id that is passed to what is out of reach": (
        "jobs:\n- {job: a, displayName: A}\n- {template: t.yml@org, parameters: {after: a}}",
        "job: a",
        "job: b",
        "given that id",
    ),
    "a lone template of variables": ("variables:\n- {name: v, value: one}", "one", "two", "the variable v"),
    "a step's kind is no longer its first key": (
        "steps: [{script: a, name: n}]",
        "script: a, name: n",
        "name: n, script: a",
        "must be the first key",
    ),
    "a call's template is no longer its first key": (
        calling(STEP),
        "- template",
        "- parameters: {}\n  template",
        "must be the first key",
    ),
    "lines are folded": ("steps:\n- script: |\n    a\n    b", "|", ">", r"'a b' in place of 'a\nb'"),
    "another shell": (STEP, "script", "bash", "task has Bash@3 in place of CmdLine@2"),
    "one filter becomes two": ("trigger: ['a, b']\n" + STEP, "'a, b'", "a, b", "trigger"),
    "two resources swap their images": (
        CONTAINERS.format("a", "b") + STEP,
        "a, image: x}, {container: b",
        "b, image: x}, {container: a",
        "resources.containers.a.image",
    ),
    "the first of two resources with one alias": (
        CONTAINERS.format("a", "a") + STEP,
        "image: x",
        "image: z",
        "image",
    ),
    "a step is switched off": (STEP, "make\n", "make\n  enabled: false\n", "enabled is now false"),
    "a first key in what is out of reach": (
        OUTSIDE + "    stages: [{stage: s, jobs: [{job: j, steps: [{script: a, name: n}]}]}]",
        "script: a, name: n",
        "name: n, script: a",
        "must be the first key",
    ),
    "a macro that a matrix from run time may set": (
        V + "strategy:\n  matrix: $[ variables.m ]\n" + READS_V,
        "$(v)",
        "x",
        "script",
    ),
    "a macro that a strategy from a parameter may set": (
        LIST + V + "strategy: ${{ parameters.list }}\n" + READS_V,
        "$(v)",
        "x",
        "script",
    ),
    "a macro that a called script sets": (
        {"ci.yml": V + "steps: [script: $(dir)/Set.sh, script: echo $(v)]", "ci/set.sh": SETS_V},
        "$(v)",
        "x",
        "script",
    ),
    "a macro in a variable, which follows a step": (
        "variables: {v: x, w: $(v)}\nsteps:\n" + SETS_V + "- script: make",
        "$(v)",
        "x",
        "the variable w",
    ),
    "an escaped line end": ("steps:\n- bash: |\n    a \\\n", "|", "|-", "script"),
    "an alias becomes an image": ("container: a\n" + STEP, ": a", ": {image: a}", "container"),
    "a parameter gains an unknown setting": (
        calling(TEXT + STEP),
        "default: a",
        "default: a, value: b",
        "no setting value",
    ),
    "a trigger that only the extended template has": (
        {"ci.yml": "trigger: [a]\nextends: {template: t.yml}", "t.yml": "trigger: [a]\n" + STEP},
        "trigger: [a]\nextends",
        "extends",
        "trigger",
    ),
    "the variable of a service connection moves into the job": (
        V + "jobs:\n- job: a\n  steps: [{task: A@1, inputs: {azureSubscription: $(v)}}]",
        V + "jobs:\n- job: a\n",
        "jobs:\n- job: a\n  " + V,
        "authorised",
    ),
    "the variable of an environment moves into the job": (
        V + "jobs:\n- deployment: a\n  environment: $(v)",
        V + "jobs:\n- deployment: a\n",
        "jobs:\n- deployment: a\n  " + V,
        "environment",
    ),
    "the test around a stage": (
        f"stages:\n- {MANUAL}:\n  - stage: A\n    jobs: [job: j]",
        "Manual",
        "Schedule",
        "the stage's compile-time condition",
    ),
    "a pool that only some runs set": (
        f"pool: p\njobs:\n- job: a\n  {MANUAL}:\n    pool: one",
        "one",
        "two",
        "pool",
    ),
    "the pool for the jobs that a template out of reach adds": (
        "pool: one\n" + OUTSIDE + "    jobs: [{job: a, pool: p}]",
        "one",
        "two",
        "the pipeline's pool",
    ),
    "a variable for the jobs that a template out of reach adds": (
        "variables: {v: one}\n" + OUTSIDE + "    jobs: [{job: a, variables: {v: x}}]",
        "one",
        "two",
        "the pipeline's variable v",
    ),
    "a job's first key in what is out of reach": (
        OUTSIDE + "    jobs: [{job: a, pool: p}]",
        "job: a, pool: p",
        "pool: p, job: a",
        "first key",
    ),
    "a leg's name in the environment": (
        "jobs: [{job: j, displayName: J x, strategy: {matrix: {a: {}}},"
        " steps: [script: echo $SYSTEM_JOBNAME]}]",
        "J x, strategy: {matrix: {a: {}}}",
        "J x a",
        "System.JobName",
    ),
    "an output of a stage that is no direct dependency": (
        STAGES + "- stage: C\n  dependsOn: [A, B]\n"
        "  condition: eq(dependencies.A.outputs['j.s.v'], 1)\n  jobs: [job: j]",
        "[A, B]",
        "B",
        "indirect",
    ),
    "a macro for a variable whose name is not known": (
        TEXT + "variables:\n  v: x\n  ${{ parameters.text }}: y\n" + READS_V,
        "$(v)",
        "x",
        "text is not its default",
    ),
    "a variable that only some runs override": (
        f"variables: {{v: one}}\njobs:\n- job: a\n  variables:\n    {MANUAL}:\n      v: x",
        "one",
        "two",
        "the variable v",
    ),
    "the test around readonly": (
        f"variables:\n- name: v\n  value: x\n  {MANUAL}:\n    readonly: true\n" + STEP,
        "Manual",
        "Schedule",
        "the variable v",
    ),
    "a variable that only a condition under an open branch reads": (
        f"jobs:\n- job: a\n  variables: {{v: one}}\n  strategy: {{matrix: {{l: {{v: x}}}}}}\n"
        f"  {MANUAL}:\n    condition: eq(variables.v, 1)",
        "one",
        "two",
        "condition",
    ),
    "a resource that is no mapping": (
        "resources: {containers: [{container: a}, one]}\n" + STEP,
        "one",
        "two",
        "two",
    ),
    "a pool from an object, and a name from it": (
        LIST.replace("[]", "p") + "pool: ${{ parameters.list }}\n" + STEP,
        "pool: ",
        "pool:\n  name: ",
        "pool",
    ),
    "jobs beside stages": (STAGES + "jobs: [{job: a, pool: one}]", "one", "two", "pool"),
    "a parameter's type": (TEXT.replace(": a", ": 'true'") + STEP, "text,", "text, type: boolean,", "type"),
    "a declaration that is no longer valid": (
        TEXT + STEP,
        "text,",
        "text, type: txt,",
        "unknown parameter type",
    ),
    "an output through stageDependencies, of a stage that is no direct dependency": (
        STAGES + "- stage: C\n  dependsOn: [A, B]\n  jobs:\n  - job: j\n"
        "    condition: eq(stageDependencies.A.j.outputs['s.v'], 1)",
        "[A, B]",
        "B",
        "indirect",
    ),
    "a system variable that is readonly": (
        "variables: [{name: system.debug, value: one, readonly: true}]\n" + STEP,
        "one",
        "two",
        "system.debug",
    ),
    "a job that a variable names": (
        STEP + "  condition: dependencies[variables.one].result",
        "one",
        "two",
        "condition",
    ),
    "a pipeline compiles again": (STEP + "- template: no.yml\n", "- template: no.yml\n", "", "compiles now"),
}

SAME = {
    "the layout of a condition that some runs have": (
        STEP + f"  {MANUAL}:\n    condition: or(failed(), canceled())",
        "or(",
        "or( ",
    ),
    "the layout of a condition with an unknown": (
        TEXT + STEP + "  condition: or(${{ eq(parameters.text, 'x') }}, failed())",
        "or(",
        "or(\n    ",
    ),
    "the id of a job whose artifact has a name": (
        "jobs: [{job: a, displayName: x, steps: [{publish: out, artifact: n}]}]",
        "job: a",
        "job: b",
    ),
    "a text file that free text may name, and that is no template": (
        {
            "ci.yml": TEXT + CALL.replace("t.yml", "${{ parameters.text }}"),
            "a": "steps: []",
            "b.md": "steps: one",
        },
        "one",
        "two",
    ),
    "a shortcut": (
        "steps: [{bash: a, workingDirectory: d}]",
        "bash: a, workingDirectory: d",
        "task: Bash@3, inputs: {targetType: inline, script: a, workingDirectory: d}",
    ),
    "a trigger's long form": ("trigger: [a]\n" + STEP, "[a]", "{branches: {include: [a]}}"),
    "the case of a shell's switch": (STEP + "  failOnStderr: true", "true", "True"),
    "defaults that are spelled out": (STEP, "make\n", "make\n  enabled: True\n  continueOnError: false\n"),
    "the order of filters and demands": ("trigger: [a, b]\npool: {demands: [a, b]}\n" + STEP, "a, b", "b, a"),
    "the order of resources": (
        CONTAINERS.format("a", "b") + STEP,
        "a, image: x}, {container: b, image: y",
        "b, image: y}, {container: a, image: x",
    ),
    "an argument between two extended templates": (
        {
            "ci.yml": "extends: {template: a.yml, parameters: {text: one}}",
            "a.yml": TEXT + "extends:\n  template: b.yml\n  parameters:\n    p: ${{ parameters.text }}",
            "b.yml": "parameters: [name: p]\nsteps:\n- script: ${{ parameters.p }}",
        },
        "${{ parameters.text }}",
        "one",
    ),
    "a script's last line end": (STEP, "make", "|\n    make"),
    "an image's long form": ("container: a:1\n" + STEP, "a:1", "{image: 'a:1'}"),
    "a macro that only another script sets": (
        {"ci.yml": V + "steps: [script: a.sh, script: echo $(v)]", "b.sh": SETS_V},
        "$(v)",
        "x",
    ),
    "a macro in a job that is sliced": (V + "strategy: {parallel: 2}\n" + READS_V, "$(v)", "x"),
    "a service connection from the pipeline's variables": (
        V + "steps: [{task: A@1, inputs: {azureSubscription: $(v)}}]",
        "$(v)",
        "x",
    ),
    "a system variable that a leg cannot set": (
        "strategy: {matrix: {a: {system.debug: one, v: x}}}\n" + STEP,
        "system.debug: one, ",
        "",
    ),
    "a system variable of the pipeline and its value": (
        "variables: {system.debug: x}\n" + STEP + "  displayName: $(system.debug)",
        "$(system.debug)",
        "x",
    ),
    "a pool's name from an expression": (
        TEXT + "pool: ${{ parameters.text }}\n" + STEP,
        "pool: ",
        "pool:\n  name: ",
    ),
    "a variable in a step's condition and its value": (
        V + STEP + "  condition: eq(variables.v, 'x')",
        "variables.v",
        "'x'",
    ),
    "a variable that some runs override moves into the stage": (
        V + f"stages:\n- stage: A\n  jobs:\n  - job: j\n    variables:\n      {MANUAL}:\n        v: y",
        V + "stages:\n- stage: A\n",
        "stages:\n- stage: A\n  " + V,
    ),
    "a default condition": (STEP, "make\n", "make\n  condition: Succeeded()\n"),
    "a macro and its value": ("variables: {v: x}\nsteps: [script: echo $(v)]", "$(v)", "x"),
    "a dependency that others imply": (JOBS + "- {job: c, dependsOn: [a, b]}", "[a, b]", "b"),
    "a test is restated": (
        FLAG + "- {name: b, type: boolean, default: false}\n"
        "steps:\n- ${{ if not(or(parameters.flag, parameters.b)) }}:\n  - script: a",
        "not(or(parameters.flag, parameters.b))",
        "and(eq(parameters.b, false), not(parameters.flag))",
    ),
    "a loop's name": (
        LIST + "steps:\n- ${{ each one in parameters.list }}:\n  - script: a ${{ one }}",
        "one",
        "two",
    ),
    "a template's parameter and its callers": (
        calling("parameters: [name: one]\nsteps:\n- script: ${{ parameters.one }}", "    one: x\n"),
        "one",
        "two",
    ),
    "a branch that no caller takes, for any caller": (
        calling(FLAG + "steps:\n- ${{ if parameters.flag }}:\n  - script: a"),
        "- script: a",
        "- {task: CmdLine@2, inputs: {script: a}}",
    ),
}

UNVERIFIED = {
    "a branch that no caller takes": (
        calling(FLAG + "steps:\n- ${{ if parameters.flag }}:\n  - script: one"),
        "one",
        "two",
    ),
    "a default that no caller uses": (
        calling(TEXT + "steps:\n- script: ${{ parameters.text }}", "    text: x\n"),
        "default: a",
        "default: b",
    ),
    "a section that callers do not take": (calling("pool: one\n" + STEP), "one", "two"),
    "a branch that fails": (f"steps:\n- {MANUAL}:\n  - template: no.yml\n  - script: one\n", "one", "two"),
    "a pipeline that does not compile": (STEP + "- template: no.yml\n", "make", "exit"),
    "a template that free text names": (
        {
            "ci.yml": TEXT + "trigger: none\nsteps:\n- template: ${{ parameters.text }}.yml",
            "a.yml": "steps: []",
            "other.yml": CALL + "  parameters: {p: x}",
            "t.yml": "parameters: {p: one}\nsteps:\n- script: ${{ 'one' }}",
        },
        "${{ 'one' }}",
        "one",
    ),
    "a variable that grows without end": (
        "variables:\n"
        + "".join(f"  v{n}: $(v{n + 1})$(v{n + 1})\n" for n in range(12))
        + f"  v12: {'x' * 999}\n"
        + STEP,
        "make",
        "$(v0)",
    ),
    "a callee may refuse free text": (
        calling("parameters: [{name: p}]\n" + STEP, "    p: ${{ parameters.text }}\n", TEXT),
        "{name: p}",
        "{name: p, values: [a]}",
    ),
}


@pytest.mark.parametrize("name", DIFFERENT)
def test_what_differs(edited, name):
    *edit, message = DIFFERENT[name]
    found = edited.replacing(*edit).verified().comparison.differences
    assert message in " ".join(" ".join([*each[:5], *each.lines]) for each in found)


@pytest.mark.parametrize("name", SAME)
def test_what_is_the_same(edited, name):
    result = edited.replacing(*SAME[name]).verified()
    assert result.verdict == "same", result


@pytest.mark.parametrize("name", UNVERIFIED)
def test_what_cannot_be_told(edited, name):
    result = edited.replacing(*UNVERIFIED[name]).verified()
    assert result.verdict == "unverified", result


def flags(count, test):
    declared = "".join(f"- {{name: f{n}, type: boolean, default: false}}\n" for n in range(count))
    steps = "".join(
        f"- ${{{{ if {test.format(f'parameters.f{n}')} }}}}:\n  - script: a{n}\n" for n in range(count)
    )
    return f"parameters:\n{declared}steps:\n- script: all\n{steps}"


def test_each_difference_names_the_values_that_it_takes(edited):
    found = edited.replacing(flags(20, "{}"), "script: a", "script: b").verified().comparison.differences
    assert [each.when for each in found] == ["", *(f"f{n} is true" for n in range(20))]


def test_past_the_limit_of_combinations_it_is_unverified(edited):
    result = edited(flags(7, "{}"), flags(7, "or({0}, {0})")).verified()
    assert result.verdict == "unverified" and "limit of 64" in result.comparison.incomplete[0].topic


def test_steps_move_into_a_template_and_back(edited):
    head = FLAG + "- {name: list, type: object, default: [a]}\ntrigger: none\n"
    steps = "steps:\n- ${{ each x in parameters.list }}:\n"
    "  - ${{ if parameters.flag }}:\n    - script: a ${{ x }}\n"
    arguments = "  parameters:\n    flag: ${{ parameters.flag }}\n    list: ${{ parameters.list }}\n"
    declared = "parameters: [{name: flag, type: boolean}, {name: list, type: object}]\n"
    inline = {"ci.yml": head + steps}
    extracted = {"ci.yml": f"{head}steps:\n- template: t.yml\n{arguments}", "t.yml": declared + steps}
    assert edited(inline, extracted).verified().verdict == "same"
    assert edited(extracted, inline).verified().verdict == "same"


def test_a_named_pipeline_answers_for_a_template_that_it_does_not_get_to(edited):
    files = {"ci.yml": "steps:\n- ${{ if false }}:\n  - template: t.yml", "t.yml": STEP}
    change = edited.replacing(files, "make", "exit")
    assert change.verified("ci.yml").verdict == change.verified().verdict == "unverified"


@pytest.mark.parametrize(
    ("read", "warned"),
    [
        ("$(Tagret)", ["Tagret"]),
        ("$(target) $(nproc) $(Build.BuildId) $(old) $(v)", []),
        ("${{ variables.no }}", ["no"]),
    ],
)
def test_a_new_read_of_a_variable_that_nothing_sets(edited, read, warned):
    text = "variables: {target: x}\n" + STEP + SETS_V + "- script: echo $(old)"
    found = edited.replacing(text, "make", f"make {read}").verified().comparison.warnings
    assert [each.topic.split()[0] for each in found] == warned


@pytest.mark.parametrize(
    ("files", "old", "new", "reason"),
    [
        (JOBS, "job: a", "job: c", "the job a, which this one depends on, does not exist"),
        (JOBS, "job: b, dependsOn: a", "job: a", "two jobs are named a"),
        (JOBS, "job: a,", "job: a, dependsOn: b,", "depend on each other"),
        (FLAG + JOBS, "- {job: a", "- ${{ if not(parameters.flag) }}:\n  - {job: a", "when flag is true"),
        (
            FLAG + STEP,
            "make\n",
            "make\n- ${{ if parameters.flag }}:\n  - template: no.yml",
            "when flag is true",
        ),
        (
            TEXT + STEP,
            "make\n",
            "make\n- ${{ if eq(parameters.text, 'z') }}:\n  - template: no.yml",
            "no.yml",
        ),
        (STEP, "make\n", f"make\n- {MANUAL}:\n  - template: no.yml", "Build.Reason"),
        (OUTSIDE + "    " + JOBS.replace("\n-", "\n    -"), "job: a", "job: c", "does not exist"),
        (FLAG + "steps:\n- script: ${{ parameters.flag }}", "name: flag", "name: other", "not declared"),
    ],
)
def test_the_guard_objects(edited, files, old, new, reason):
    assert reason in " ".join(why for _, why in edited.replacing(files, old, new).objections())


def test_the_guard_lets_an_old_fault_pass(edited):
    assert edited.replacing(JOBS.replace("job: a", "job: c"), "script: b", "script: d").objections() == []


def test_many_renamed_jobs_find_their_twins(edited):
    text = "jobs:\n- job: old0\n" + "".join(f"- {{job: old{n + 1}, dependsOn: old{n}}}\n" for n in range(60))
    found = edited.replacing(text, "old", "olx").verified().comparison
    assert {each.topic for each in found.differences} == {"the shown name changes"}
    assert [each.detail for each in found.notes] == [f"to olx{n}" for n in range(61)]


@pytest.mark.parametrize(("read", "verdict"), [("format('{0}', x)", "same"), ("x", "differs")])
def test_a_parameter_of_the_old_form_makes_an_unknown_value_text(edited, read, verdict):
    loop = LIST + "trigger: none\nsteps:\n- ${{ each x in parameters.list }}:\n"
    step = "${{ if eq(P, '1.0') }}: [script: a]"
    called = {
        "ci.yml": loop + "  - template: t.yml\n    parameters:\n      p: ${{ x }}",
        "t.yml": "parameters: {p: a}\nsteps:\n- " + step.replace("P", "parameters.p"),
    }
    inlined = called | {"ci.yml": loop + "  - " + step.replace("P", read)}
    assert edited(called, inlined).verified().verdict == verdict
