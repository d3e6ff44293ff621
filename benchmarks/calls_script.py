"""The calls that `benchmarks.calls` times."""

import random
import time
from contextlib import suppress

from corpuscore.demo.pages import page_html
from corpuscore.demo.proxy import answer
from corpuscore.errors import Conflict, NotFound
from tests.support.servers import wait_until


class Script:
    def __init__(self, call, client, web, crawling, not_ours):
        self.call, self.client, self.web = call, client, web
        self.rng = random.Random(time.time_ns())  # a kept corpus must get new names
        self.crawling = [site for site in crawling if answer(web, site.home)[0] == 200]
        self.crawling = [s for s in self.crawling if client.get_page(s.home).title]
        self.studied = [e.lru for e in client.get_web_entities("IN") if e.lru != not_ours]
        cited = client.get_web_entities(sort="-indegree", limit=2)
        self.top = next(entity for entity in cited if entity.lru != not_ours)

    def everyday(self):
        """What someone who curates and reads does all day, on a web entity drawn at random."""
        call, lru = self.call, self.rng.choice(self.studied)
        site = self.rng.choice(self.crawling)
        call("getSummary")
        call("getWebEntities, by indegree", sort="-indegree", limit=100)
        call("getWebEntities, filtered", "IN", None, {"kind": "news"}, "name", 100)
        call("getWebEntities, searched", query="solar", sort="-indegree", limit=100)
        call("countWebEntities", query="solar")
        prospect = self.rng.choice(call("getProspects", limit=100))["lru"]
        call("getTags")
        call("findWebEntities", [site.url(page) for page in range(20)])
        call("describeAddresses", [site.url(page) for page in range(20)])
        call("WebEntity.get", lru)
        call("WebEntity.getParents", lru)
        call("WebEntity.getChildren", lru)
        call("WebEntity.getPages", lru, 100)
        call("WebEntity.getFolders", lru, lru)
        call("WebEntity.getLinksTo", lru)
        citing = call("WebEntity.getBacklinks", prospect, 100)[0]["source"]
        call("getPageLinks", citing, prospect, 100)
        call("getPage", site.home)
        call("explainPage", site.home)
        call("getHistory", 100)
        call("getRules")
        call("getWebEntity", f"{site.home}named/{self.rng.random()}")
        call("declareWebEntity, a new site", f"http://{self.new_name()}.test/")
        call("WebEntity.setStatus", prospect, "OUT")
        call("undo, a status")
        call("redo")
        call("undo, a status")
        call("WebEntity.setTags", lru, {"round": self.new_name()})
        call("WebEntity.update", lru=lru, notes=self.new_name())
        call("monitorCrawl")
        crawl = self.rng.choice(call("getCrawls", "running"))["id"]
        call("getCrawlDetails")
        call("getCrawlProblems", crawl)
        found = call("search", query="council report", limit=20, partial=True)["hits"][0]
        call("getFoundText", url=found["url"], query="council report", partial=True)
        call("countHits", query="council", partial=True)
        call("concordance", words=["harvest"], limit=100, partial=True)
        call("getText", site.home)
        call("getLinksOfPage", site.home)
        call("getPageVersions", site.home)
        call("getCodebooks")
        call("getCodings")
        call("getWaves")
        call("getJobs")
        call("getTextStatus")
        call("getServerStatus")
        call("getCorpora")

    def occasional(self):
        self.boundaries("a studied site", self.client.get_entity_details(self.studied[-1]))
        self.boundaries("the most cited", self.top)
        self.in_bulk()
        self.whole_corpus()
        self.groups()
        self.coding()
        self.prospects()
        self.crawls()
        self.waves()
        self.text()
        self.topics()
        self.imports()
        self.server()

    def once(self):
        """These set the whole corpus's text or crawls going."""
        call = self.call
        for site in self.crawling[:12]:
            self.annotate(site.home)
        model = call("trainCleaningModel")
        call("applyCleaningModel", model["id"])
        self.client.apply_cleaning_model()
        call("recleanText")
        call("cancelSnowball", call("snowball", lrus=self.studied[:5], max_entities=5)["id"])
        job = call("startJob", "check")["id"]
        with suppress(Conflict):  # it may have ended
            call("cancelJob", job)
        call("checkCorpus")

    def boundaries(self, which, entity):
        def call(method, *parameters):
            return self.call(f"{method}, {which}", *parameters)

        lru, other = entity.lru, self.studied[len(self.studied) // 2]
        call("WebEntity.getBacklinks", lru)
        call("WebEntity.getMostCitedPages", lru, 5)
        call("WebEntity.getNeighbourhood", lru)
        folder = call("declareWebEntity, a folder", entity.homepage + "politics/")["lru"]
        call("WebEntity.delete", folder)
        call("previewRule", lru, "path-1")
        call("addRule", lru, "path-1")
        call("removeRule", lru)
        self.client.undo()
        call("undo, a rule")
        call("previewMerge", lru, other)
        call("WebEntity.merge", lru, other)
        call("undo, a merge")
        call("WebEntity.addPrefix", lru, alias := f"{self.new_name()}.test")
        call("WebEntity.removePrefix", lru, alias)

    def in_bulk(self):
        call = self.call
        call("setStatuses, all that are IN", self.studied, "OUT")
        call("undo, all those statuses")
        call("tagWebEntities, all that are IN", self.studied, {"all": self.new_name()}, "replace")
        for size in (100, 1000):
            urls = [f"http://{self.new_name()}.test/" for _ in range(size)]
            call(f"declareWebEntities, {size:,}", [{"page_lru": url} for url in urls])
            call(f"findWebEntities, {size:,}", urls)
            call(f"undo, {size:,} declarations")
            site = self.web.site(self.rng.randrange(40_000, 50_000))
            pages = [
                {"url": f"{site.home}{self.new_name()}", "links": self.web.links(site, page)}
                for page in range(size)
            ]
            call(f"addPages, {size:,}", pages)

    def whole_corpus(self):
        call, name = self.call, self.new_name()
        call("getWebEntities, all")
        call("getNetwork, all")
        call("getNetwork, IN", "IN")
        call("getSuggestedMerges")
        call("createSnapshot", name)
        call("getSnapshots")
        call("getSnapshot", name)
        call("compareSnapshots", name)
        call("deleteSnapshot", name)
        call("getMethodsRecord")

    def groups(self):
        call, client, name = self.call, self.client, self.new_name()
        with_text = [client.get_web_entity(site.home).lru for site in self.crawling]
        members = list(dict.fromkeys(with_text + self.studied))
        for at, value in enumerate(("left", "right")):
            client.tag_web_entities(members[at::2], {name: value})
        call("getNetworkMeasures, IN", "IN")
        call("getNetwork, in the text", status="IN", place="content", partial=True)
        network = client.get_network("IN")
        call("layOutNetwork, IN", [node.id for node in network.nodes], network.edges)
        call("tagCommunities", category=self.new_name(), status="IN")
        call("getGroupLinks", name)
        call("getGroupEdges", name, "left", "right")
        call("getCitedByGroups", category=name, limit=1000)
        call("getCoCitations", "IN")
        call("getCitations", [self.top.lru])
        call("WebEntity.getAnchors", self.rng.choice(with_text))
        for method in ("getKeywords", "getKeywordSides"):
            call(method, group={"tags": {name: "left"}}, partial=True)
        call("getWordList", category=name, partial=True)
        call("renameTag", name, self.new_name())

    def coding(self):
        call, name = self.call, self.new_name()
        call("setCodebook", name, {"yes": "", "no": ""}, True)
        call("startCoding", name=name, category=name, coders=["a", "b"], sample=200)
        for coder in "ab":
            sheet = call("getCodingSheet", name, coder)
            answers = {row["lru"]: self.rng.choice(("yes", "no")) for row in sheet}
            call("answerCoding", name, answers, coder)
        for method in ("closeCoding", "getCodingResults", "settleCoding", "deleteCoding"):
            call(method, name)
        call("removeCodebook", name)

    def prospects(self):
        self.call("getProspects, by relevance", sort="relevance", limit=100, partial=True)
        self.call("getProspectingProgress", partial=True)
        self.call("peek", limit=10, partial=True)

    def waves(self):
        call, client = self.call, self.client
        lru = client.declare_web_entity(self.web.site(30 * self.rng.randrange(700, 1000)).home).lru
        before, after, cancelled = (self.new_name() for _ in range(3))
        for name in (before, after):
            call("startWave", name=name, lrus=[lru], depth=0)
        wait_until(lambda: all(wave.finished_at for wave in client.get_waves()), 300)
        call("compareWaves", before, after)
        call("getNetwork, of a wave", status="IN", wave=after)
        call("discardCrawl", client.get_crawls(lru=lru)[-1].id)
        call("startWave", name=cancelled, lrus=[lru])
        call("cancelWave", cancelled)
        call("deleteWave", before)
        job = call("WebEntity.erase", lru)["id"]
        while any(each.id == job and each.state == "running" for each in client.get_jobs()):
            call("getJobs, during an erasure")
            time.sleep(0.05)

    def crawls(self):
        call, site = self.call, self.rng.choice(self.crawling)
        cited = self.client.get_prospects(limit=10)
        call("crawl, the ten best prospects", [entity.lru for entity in cited])
        for entity in cited:
            crawl = self.client.get_crawls(lru=entity.lru)[-1]
            if crawl.state in ("queued", "running"):
                call("pauseCrawl", crawl.id)
                call("resumeCrawl", crawl.id)
                call("cancelCrawl", crawl.id)
        idle = self.web.site(30 * self.rng.randrange(1000, 1600))
        call("checkStartPages", self.client.get_web_entity(idle.home).lru)
        call("fetchPage", self.web.site(idle.number + 1).home)
        call("cleanUrl", self.web.site(idle.number + 2).home)
        call("getCrawlSettings")
        call("setCrawlSettings", {})
        call("getSnowballs")
        call("cancelAll, a preview", True)
        call("getWorkers")
        call("getStoredPage", site.home)
        call("getNewPages", 0, 100)
        call("getScreenshots", site.home)
        with suppress(NotFound):
            call("getCapture, of a live page", site.home)

    def text(self):
        call, site = self.call, self.rng.choice(self.crawling)
        call("cleanHtml", page_html(self.web, site, 20))
        call("getFrequencies", words=["harvest"], partial=True)
        call("getCollocates", words=["harvest"], limit=50, partial=True)
        call("getPagesToAnnotate", limit=20)
        self.annotate(site.home)
        tagged = call("exportAnnotation", site.home, "first")
        call("importAnnotation", site.home, "second", tagged)
        call("mergeTaggedHtml", [tagged, tagged])
        call("getAnnotatedPages")
        call("compareAnnotators")
        call("deleteAnnotation", site.home, "second")
        call("getCleaningModels")

    def annotate(self, url):
        blocks = self.call("getAnnotationPage", url)["blocks"]
        self.call("saveAnnotation", url, "first", [block["tag"] for block in blocks])

    def topics(self):
        call, site = self.call, self.rng.choice(self.crawling)
        call("classifyUrls, 1,000", [site.url(page) for page in range(1000)])
        for method in ("getStudiedSites", "getSections", "getSectionCutoffs", "getTracking"):
            call(method)
        call("compareTracking")
        call("getHomeLinks", site.home)
        call("getPageTracking", site.home)
        call("setSectionCutoffs")
        call("getTopicDictionary")
        call("setTopicKeywords", {"orchards": "Business"})
        call("unloadTopicDictionary")
        call("correctSection", site.url(1), "Politics")
        call("getSectionCorrections")
        call("unloadThirdPartyOwners")
        homes = [self.web.site(self.rng.randrange(30_000, 40_000)).home for _ in range(3)]
        call("startTopicStudy", homes, None, "html")
        call("getTopicStudy")
        call("cancelTopicStudy")

    def imports(self):
        call, client = self.call, self.client
        for size in (1000, 10_000):
            rows = "".join(f"http://{self.new_name()}.test/\n" for _ in range(size))
            upload = client.upload(rows.encode(), "sites.txt").id
            call(f"previewImport, {size:,} rows", upload)
            number = call("startImport", upload)["id"]
            wait_until(lambda: call("getImport", number)["state"] != "running")  # noqa: B023
            call("getImportedEntities", number)
            call(f"undo, an import of {size:,} rows")
        call("cancelImport", number)
        call("createDownloadLink", "/export/entities.csv")

    def server(self):
        call, name = self.call, self.new_name()
        call("rpc.discover")
        call("createCorpus", name)
        call("renameCorpus", name, name + "-b")
        call("recoverCorpus", call("deleteCorpus", name + "-b")["id"])
        call("purgeCorpus", self.client.delete_corpus(name + "-b").id)
        call("getDeletedCorpora")
        call("createToken", name, ["default"])
        call("grantToken", name, "default", "write")
        call("getTokens")
        call("revokeToken", name)

    def new_name(self):
        return f"new-{self.rng.getrandbits(48):x}"
