from typing import Literal

from codemods import CodemodsError, Decline, File, param
from codemods.languages import groovy

from ._base import JenkinsRecipe, check_identifier, pipelines_of
from ._parameters import declarations_of, decline_unread


class AddParameter(JenkinsRecipe):
    """Add a parameter to a declarative pipeline, laid out like the last one there."""

    name: str = param("The parameter.")
    type: Literal["boolean", "string", "text"] = param("Its type.", default="string")
    default: str = param("Its default.", default="")
    description: str = param("Its description.", default="")
    after: str = param("The parameter that it follows. Default: it goes last.", default="")

    def validate(self) -> None:
        check_identifier(self.name)
        if self.type == "boolean" and self.default not in ("", "true", "false"):
            raise CodemodsError("parameter default: expected true or false")

    def looks_for(self) -> str:
        return "a pipeline"

    def sought(self) -> list[str]:
        return ["pipeline|parameters"]

    def visit(self, file: File) -> None:
        script = groovy.read(file)
        if not script.pipelines and any(call.name == "parameters" for call in script.calls):
            raise Decline("the pipeline is scripted", "add the parameter to its `properties` by hand")
        declared = declarations_of(script, self.name)
        if script.pipelines and decline_unread(file, self.name, declared):
            return
        for pipeline in pipelines_of(file):
            block = pipeline.block("parameters")
            with groovy.change(file, f"Add the parameter {self.name}", block or pipeline) as edit:
                if there := next((each for each in declared if pipeline.holds(each.node)), None):
                    if there.kind != self._kind:
                        file.note(script.line(there.node), f"{self.name} is there already, as a {there.kind}")
                    continue
                for each in declared:
                    if not any(other.holds(each.node) for other in script.pipelines):
                        file.note(script.line(each.node), f"{self.name} is declared here too; keep only one")
                self._insert(file, edit, pipeline, block)

    def _insert(
        self, file: File, edit: groovy.Editor, pipeline: groovy.Call, block: groovy.Call | None
    ) -> None:
        script = groovy.read(file)
        nodes = (each.node for each in declarations_of(script, self.after))
        after = next((node for node in nodes if block and node in block.calls), None)
        if self.after and not after:
            file.note(script.line(block or pipeline), f"there is no {self.after}, so {self.name} goes last")
        if block:
            model = after if isinstance(after, groovy.Call) else next(reversed(block.calls), None)
            edit.insert(block, self._declaration(model), after=after)
        else:
            code = f"parameters {{\n\t{self._declaration(None)}\n}}"
            edit.insert(pipeline, code, before=pipeline.block("stages"))

    @property
    def _kind(self) -> str:
        return "booleanParam" if self.type == "boolean" else self.type

    def _declaration(self, model: groovy.Call | None) -> str:
        named = model and model.argument("name")
        mark = '"' if named and named.value.source.startswith('"') else "'"
        default = (self.default or "false") if self.type == "boolean" else groovy.quote(self.default, mark)
        arguments = [f"name: {groovy.quote(self.name, mark)}", f"defaultValue: {default}"]
        if self.description:
            arguments.append(f"description: {groovy.quote(self.description, mark)}")
        if model and named and "\n" in model.document[model.start : named.start]:
            closing = "\n)" if "\n" in model.document[model.arguments[-1].end : model.end] else ")"
            return f"{self._kind}(\n\t" + ",\n\t".join(arguments) + closing
        return f"{self._kind}({', '.join(arguments)})"
