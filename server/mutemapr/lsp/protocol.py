"""Where the server departs from pygls's handling of LSP."""

from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.protocol import LanguageServerProtocol, lsp_method


class Protocol(LanguageServerProtocol):
    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        # We keep the documents ourselves. pygls miscounts their lines, and holds on to a future per change.
        del self.fm.builtin_features[types.TEXT_DOCUMENT_DID_OPEN]
        del self.fm.builtin_features[types.TEXT_DOCUMENT_DID_CHANGE]
        del self.fm.builtin_features[types.TEXT_DOCUMENT_DID_CLOSE]

    @lsp_method(types.WORKSPACE_EXECUTE_COMMAND)
    async def lsp_workspace__execute_command(self, params: types.ExecuteCommandParams) -> Any:  # type: ignore[override]
        """pygls would drop the progress token, and let a cancelled command run on."""
        if params.command not in self.fm.commands:
            raise JsonRpcException(f"Unknown command {params.command!r}.", types.ErrorCodes.InvalidParams)
        return await self.fm.commands[params.command](params)

    def structure_message(self, data: dict[str, Any]) -> Any:
        """pygls would leave a malformed request without an answer."""
        try:
            return super().structure_message(data)
        except JsonRpcException as error:
            if "id" in data and "method" in data:
                self._send_response(data["id"], error=error.to_response_error())
            raise
