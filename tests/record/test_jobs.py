from uradori.record.project import Project


def test_the_steps_of_an_unfinished_job_are_there_for_the_next_process():
    with Project() as project:
        job = project.start_job("dig", {"question": "人口は？"})
        project.save_step(job, "gather", {"files": 2})
        project.save_step(job, "answer", {"text": "125 million"})
    with Project() as project:
        assert list(project.steps(job).items()) == [("gather", {"files": 2}), ("answer", {"text": "125 million"})]
        assert (project.job(job).request, project.job(job).result) == ({"question": "人口は？"}, None)


def test_repeating_a_step_or_the_end_changes_nothing():
    with Project() as project:
        job = project.start_job("dig", {})
        for attempt in (1, 2):
            project.save_step(job, "answer", {"attempt": attempt})
            project.finish_job(job, {"attempt": attempt})
        assert (project.steps(job), project.job(job).result) == ({"answer": {"attempt": 1}}, {"attempt": 1})
