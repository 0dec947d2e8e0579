from codemods import CodemodsError, Decline, File, param
from codemods.languages import groovy
from codemods.model.seeking import words_of

from ._base import JenkinsRecipe, check_code, pipelines_of, stages_named, whole_statement


class AddStage(JenkinsRecipe):
    """Add a stage beside another, or last in the pipeline, unless one of its name is there."""

    code: str = param("The whole stage, as Groovy.")
    after: str = param("The stage that it follows.", default="")
    before: str = param("The stage that it precedes.", default="")

    def validate(self) -> None:
        statements = check_code("code", self.code).root.statements
        call = statements[0].call if len(statements) == 1 else None
        if call is None or call.stage_name is None or call.body is None:
            raise CodemodsError("parameter code: expected one stage, as in stage('Test') { ... }")
        if self.after and self.before:
            raise CodemodsError("give after or before, not both")
        self._name = call.stage_name
        self._is_declarative = bool(call.block("steps", "stages", "parallel", "matrix"))

    def looks_for(self) -> str:
        return f"the stage {self.after or self.before}" if self.after or self.before else "a pipeline"

    def sought(self) -> list[str]:
        return words_of(self.after or self.before or "pipeline")

    def visit(self, file: File) -> None:
        script = groovy.read(file)
        beside = self.after or self.before
        namesakes = stages_named(script, self._name)
        for place in stages_named(script, beside) if beside else pipelines_of(file):
            with groovy.change(file, f"Add the stage {self._name}", place) as edit:
                pipeline = next((each for each in script.pipelines if each.holds(place)), script.root)
                if any(map(pipeline.holds, namesakes)):
                    continue
                block = place.parent if beside else place.block("stages")
                if block is None or block.body is None:
                    raise Decline("it is not inside a block of stages", "add the stage by hand")
                if self._is_declarative and not groovy.is_declarative(place):
                    raise Decline(
                        "the new stage is declarative, and this place is scripted", "add it by hand"
                    )
                anchor = whole_statement(place) if beside else None
                after, before = (anchor, None) if self.after else (None, anchor)
                edit.insert(block, self.code, after=after, before=before)
