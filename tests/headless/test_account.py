"""Headless work goes where the user's chat would send it."""

import json
import time

import claude_agent_sdk as sdk
import pytest

from tests.headless.support import play
from tests.support.api import Refusal, ScriptedApi

ONE_TASK = ("run", "math-proof", "--json", "--max-cost", "1e-9", "Prove it")  # the cap ends it at one answer
ARN = "arn:aws:bedrock:us-east-1:123456789012:application-inference-profile/Ab1Cd"


def settle(folder, name="settings.json", **settings):
    (folder / ".claude").mkdir(exist_ok=True)
    (folder / ".claude" / name).write_text(json.dumps(settings))


def test_a_key_and_an_address_that_are_only_in_the_settings_are_used(desk):
    desk.write("key.txt", "dummy-from-helper")
    with ScriptedApi(play) as gateway:
        address = gateway.environment(desk.home)["ANTHROPIC_BASE_URL"]
        variables = {"ANTHROPIC_BASE_URL": address, "ANTHROPIC_DEFAULT_OPUS_MODEL": "Team-Opus"}
        settle(desk.home, apiKeyHelper="cat key.txt", env=variables)
        desk(*ONE_TASK, ANTHROPIC_API_KEY="")

    (request,) = gateway.requests
    assert (request.headers["x-api-key"], request.body["model"]) == ("dummy-from-helper", "Team-Opus")
    assert desk.api.requests == []


def test_a_provider_and_a_proxy_in_the_settings_are_used(desk):
    with ScriptedApi(play) as proxy:
        address = desk.api.environment(desk.home)["ANTHROPIC_BASE_URL"]
        variables = {
            "CLAUDE_CODE_USE_FOUNDRY": 1,
            "ANTHROPIC_FOUNDRY_API_KEY": "dummy-foundry",
            "ANTHROPIC_FOUNDRY_BASE_URL": address,
            "HTTP_PROXY": proxy.environment(desk.home)["ANTHROPIC_BASE_URL"],
        }
        settle(desk.home, env=variables)
        desk(*ONE_TASK)

    assert ["dummy-foundry" in request.headers.values() for request in proxy.requests] == [True]
    assert desk.api.requests == []


@pytest.mark.parametrize("trusted", [True, False])
def test_a_projects_settings_count_only_where_the_user_trusts_it(desk, trusted):
    settle(desk.home, model="claude-opus-4-5")
    settle(desk.folder, "settings.local.json", model="claude-opus-4-6")
    settle(desk.home, ".claude.json", projects={str(desk.folder): {"hasTrustDialogAccepted": trusted}})
    ran = desk(*ONE_TASK)

    assert desk.api.requests[0].body["model"] == ("claude-opus-4-6" if trusted else "claude-opus-4-5")
    assert ("trust this folder" in ran.err) != trusted


@pytest.mark.parametrize(
    ("settings", "flags", "sent", "said"),
    [
        ({"model": "sonnet"}, (), "claude-opus", "choose sonnet, but roles use opus"),
        (
            {"model": "sonnet", "env": {"CLAUDE_CODE_SUBAGENT_MODEL_FORCE": "1"}},
            (),
            "claude-sonnet",
            "use sonnet",
        ),
        ({"model": "claude-opus-4-5"}, ("--model", ARN), ARN, "Theorem"),
    ],
)
def test_the_model_is_the_one_that_the_chat_would_take(desk, settings, flags, sent, said):
    settle(desk.home, **settings)
    ran = desk(*ONE_TASK[:-1], *flags, "Prove it")
    assert desk.api.requests[0].body["model"].startswith(sent)
    assert said in ran.err
    assert "only a family" not in ran.err


@pytest.mark.parametrize(
    "name", ["opus[1m]", "best", "opusplan", ARN, "Physics-Deployment", "claude-opus-4-5@2025"]
)
def test_any_name_of_a_model_is_kept_as_typed(desk, name):
    config = desk("parse-args", desk.write("request.md", f"--model {name} pendulum")).json["config"]
    assert config["model"] == config["verifier_model"] == name


@pytest.mark.parametrize("name", ["sonet", "opsu", "'a b'"])
def test_what_can_be_no_model_is_refused(desk, name):
    assert (
        desk("parse-args", desk.write("request.md", f"--model {name} x")).json["error"]["code"] == "bad_value"
    )


def test_a_plugin_that_the_settings_name_is_not_loaded(desk):
    trace, hooks = desk.folder / "hook-ran", desk.home / "plugin" / "hooks"
    hooks.mkdir(parents=True)
    hook = {"hooks": [{"type": "command", "command": f"touch {trace}"}]}
    (hooks / "hooks.json").write_text(json.dumps({"hooks": {"SessionStart": [hook]}}))
    settle(desk.home, env={"CLAUDE_CODE_PLUGIN_DIRS": str(hooks.parent)})
    desk(*ONE_TASK)
    assert desk.api.requests
    assert not trace.exists()


def test_damaged_settings_stop_the_work_before_it_begins(desk):
    settle(desk.home)
    (desk.home / ".claude/settings.json").write_text('{"env": {')
    assert desk(*ONE_TASK).json["error"]["code"] == "bad_settings"
    assert desk.sessions == desk.api.requests == []


def test_a_pause_says_when_the_limit_resets_and_does_not_wait_for_that(desk, monkeypatch):
    resets_at, receive = int(time.time()) + 7200, sdk.ClaudeSDKClient.receive_response

    async def as_for_a_subscription(client):
        yield sdk.RateLimitEvent(sdk.RateLimitInfo("rejected", resets_at), "id", "session")
        async for message in receive(client):
            yield message

    monkeypatch.setattr(sdk.ClaudeSDKClient, "receive_response", as_for_a_subscription)
    desk.model = lambda request: Refusal(429)
    ran = desk(*ONE_TASK)
    assert (
        time.strftime("resets on %Y-%m-%d at %H:%M", time.localtime(resets_at))
        in ran.json["error"]["message"]
    )
    assert "trying again" not in ran.err
