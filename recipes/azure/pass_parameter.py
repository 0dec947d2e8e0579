import re
from collections.abc import Callable, Iterator

from codemods import CodemodsError, Decline, File, Regex, azure, param
from codemods.azure.parameters import declares
from codemods.azure.structure import arguments_named, is_directive, job_of
from codemods.azure.templates import template_path
from codemods.languages import yaml
from codemods.languages.yaml.conditionals import chain_of, keyword_of
from codemods.model.grouping import closure
from codemods.pipelines.files import root_of


class PassParameter(azure.AzureRecipe):
    """Pass a parameter to the chosen templates, wherever they are called.

    Azure rejects an argument that a template does not declare, so such a call is declined.
    """

    name: str = param("The parameter.")
    to: list[str] = param("The templates, by file name or by the end of their path.")
    value: yaml.Fragment | None = param(
        "What to pass. Default: the caller's parameter of that name.", default=None
    )
    after: str = param("The argument that it follows. Where that is missing, it goes last.", default="")
    before: str = param("The argument that it precedes.", default="")
    jobs: Regex | None = param("Only in jobs whose id has a match of this.", default=None)
    skip_jobs: Regex | None = param("Not in jobs whose id has a match of this.", default=None)

    def validate(self) -> None:
        if self.after and self.before:
            raise CodemodsError("give after or before, not both")

    def looks_for(self) -> str:
        return f"a call of {' or '.join(self.to)}"

    def visit(self, file: File) -> None:
        for caller in files_reached(file, lambda call: self._hands_on(file, call)):
            for call in filter(self._is_chosen, azure.template_calls(yaml.read(caller).root)):
                self._pass(caller, call)

    def _hands_on(self, file: File, call: yaml.Node) -> bool:
        """A template that receives the caller's parameter passes it on in its turn."""
        if self.value or not self._is_chosen(call):
            return False
        return declares(azure.called_template(file.workspace, call), self.name)

    def _pass(self, file: File, call: yaml.Node) -> None:
        name, template = self.name, azure.called_template(file.workspace, call)
        with yaml.change(file, f"Pass {name} to {call.text_at('template').rpartition('/')[2]}", call) as edit:
            if any(map(self._is_passed_in_part, arguments_named(call, name))):
                raise Decline(f"{name} is passed only under a condition", "see to the other cases by hand")
            value = self.value or f"${{{{ parameters.{name} }}}}"
            azure.pass_argument(edit, call, name, value, after=self.after, before=self.before)
            if edit.drafts:
                self._check(call.file.root, template)
            elif self._is_passed_otherwise(call):
                file.note(call.line, f"{name} is passed already, with another value that stays")

    def _is_passed_otherwise(self, call: yaml.Node) -> bool:
        given = arguments_named(call, self.name)
        return self.value is not None and not all(map(self.value.node.same_as, given))

    def _is_passed_in_part(self, argument: yaml.Node) -> bool:
        block = argument.parent
        if block is None or not is_directive(block):
            return False
        chain = chain_of(block)
        return keyword_of(chain[-1].name) != "else" or not all(each.get(argument.name) for each in chain)

    def _is_chosen(self, call: yaml.Node) -> bool:
        if not any(azure.is_call_of(call, name) for name in self.to):
            return False
        job = job_of(call)
        if job is None:
            return not self.jobs
        name = job.children[0].text
        return bool(re.search(self.jobs or "", name)) and not (
            self.skip_jobs and re.search(self.skip_jobs, name)
        )

    def _check(self, root: yaml.Node | None, template: yaml.Node | None) -> None:
        if template is None:
            raise Decline("the template is missing or in another repository", f"pass {self.name} by hand")
        if not declares(template, self.name):
            raise Decline(f"{template.file.path} does not declare {self.name}", "declare it there first")
        if not self.value and not declares(root, self.name):
            raise Decline(f"this file does not declare {self.name}", "declare it here first")


def files_reached(file: File, follows: Callable[[yaml.Node], bool]) -> list[File]:
    """List the file, and the templates that the followed calls lead to from it."""

    def called(path: str) -> Iterator[str]:
        calls = filter(follows, azure.template_calls(root_of(file.workspace, path)))
        return filter(None, (template_path(file.workspace, call) for call in calls))

    return [file, *map(file.open, closure(file.path, called)[1:])]
