from annotation.services.accounts.users import create_account


def test_a_name_in_any_script_gets_a_short_name(db, client):
    client.force_login(create_account("root", operator=True))
    names = ("Математика 2", "数学", "物理", "Élan vital")
    made = [client.post("/", {"name": name})["Location"] for name in names]
    assert made == ["/p/matematika-2/", "/p/project/", "/p/project-2/", "/p/elan-vital/"]
    assert "exists already" in client.post("/", {"name": "数学"}).text
