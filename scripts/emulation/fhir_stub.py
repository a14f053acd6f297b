"""A stand-in for a FHIR server, which runs inside the guest. It takes everything, and lists what it got.

It shows that the image's units reach a server. tests/clinic/sync checks what they say to a real one.
"""

import json
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qs

PORT = 8080
URL = f"http://127.0.0.1:{PORT}"
TRANSACTIONS = {"mode": "server", "interaction": [{"code": "transaction"}]}
PAGES = {
    "/.well-known/smart-configuration": {"token_endpoint": f"{URL}/token"},
    "/metadata": {"resourceType": "CapabilityStatement", "rest": [TRANSACTIONS]},
}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.answer(PAGES.get(self.path, {"type": "searchset"}))

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"])).decode()
        if self.path == "/token":
            print("jwt", *parse_qs(body)["client_assertion"], flush=True)
            self.answer({"access_token": "any"})
            return
        sent = [entry["resource"] for entry in json.loads(body)["entry"]]
        for each in sent:
            if value := each.get("valueCodeableConcept"):
                print(*(concept["coding"][0]["code"] for concept in (each["code"], value)), flush=True)
        self.answer({"type": "transaction-response", "entry": [{"response": {"status": "201"}}] * len(sent)})

    def answer(self, document):
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps(document).encode())


if __name__ == "__main__":
    HTTPServer(("127.0.0.1", PORT), Handler).serve_forever()
