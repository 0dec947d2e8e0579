from ..ci import rename_job


class RenameJob(rename_job.RenameJob):
    """Rename a job, with the `dependsOn`, conditions and output references that name it, in any file.

    The id is followed through templates' arguments and defaults too.
    """

    only_service = "azure"
